//! `#[tool]`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, ItemFn, Lit, LitInt, Meta, Path, Result, ReturnType, Token, bracketed};

use super::Expansion;
use super::parameter::{Parameter, inputs};

pub(super) fn generate(runtime: &TokenStream, options: TokenStream, function: &ItemFn) -> Result<Expansion> {
    let (mut settings, mut seen) = (Vec::new(), HashSet::new());
    let parse_option = |option: ParseNestedMeta<'_>| {
        if !seen.insert(option.path.get_ident().cloned()) {
            return Err(option.error("this option is given twice"));
        }
        setting(runtime, &option).map(|call| settings.push(call))
    };
    syn::meta::parser(parse_option).parse2(options)?;

    let signature = &function.sig;
    let (ident, name) = (&signature.ident, signature.ident.unraw().to_string());
    if !skills_format::name::is_tool_name(&name) {
        return Err(Error::new(ident.span(), skills_format::name::TOOL_NAME_RULE));
    }
    let description = description(function)?;
    let ReturnType::Type(_, returned) = &signature.output else {
        return Err(Error::new(ident.span(), "a tool returns `Result<impl Serialize, impl Display>`"));
    };
    let parameters = inputs(signature).map(|input| Parameter::of_tool(input, &function.vis));
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let fields = parameters.iter().filter_map(|parameter| parameter.field.as_ref());
    let values = parameters.iter().map(|parameter| &parameter.value);

    let private = quote!(#runtime::__private);
    let wait = signature.asyncness.map(|_| quote!(.await));
    let outcome =
        quote_spanned!(returned.span()=> <_ as #private::ToolResult>::encode(#ident(#(#values),*) #wait));
    let future = if wait.is_some() {
        quote!(async move { #outcome })
    } else {
        quote!(#private::off_thread(move || #outcome))
    };
    let (serde, schemars) = (format!("{private}::serde"), format!("{private}::schemars"));
    // The compiler shows this name when a guardrail takes a parameter that the tool does not have.
    let arguments = format_ident!("parameters_of_{}", name);
    let visibility = &function.vis;
    let items = quote! {
        #[derive(#private::serde::Deserialize, #private::schemars::JsonSchema)]
        #[serde(crate = #serde)]
        #[schemars(crate = #schemars)]
        #[allow(non_camel_case_types)]
        #visibility struct #arguments { #(#fields,)* }

        impl #private::ToolParameters for #ident {
            type Arguments = #arguments;
        }
    };
    let value = quote! {
        #private::new_tool(#name, #description, |__context, __arguments: #arguments| #future) #(#settings)*
    };
    Ok(Expansion { value, items })
}

/// An array of the doc comment's lines, which the runtime joins: one may be a macro call such as `include_str!`.
fn description(function: &ItemFn) -> Result<TokenStream> {
    let mut lines = function.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(line) if line.path.is_ident("doc") => Some(&line.value),
        _ => None,
    });
    let missing =
        || Error::new(function.sig.ident.span(), "add a doc comment: the model reads it to choose the tool");
    let first = lines.next().ok_or_else(missing)?;
    Ok(quote!(&[#first #(, #lines)*]))
}

/// The method call that applies an option.
fn setting(runtime: &TokenStream, option: &ParseNestedMeta<'_>) -> Result<TokenStream> {
    let key = option.path.get_ident().map(ToString::to_string).unwrap_or_default();
    match key.as_str() {
        "timeout" => {
            let literal: Lit = option.value()?.parse()?;
            let text =
                if let Lit::Str(text) = &literal { text.value() } else { quote!(#literal).to_string() };
            let invalid =
                || Error::new(literal.span(), "write a time above zero, such as \"5s\" or \"500ms\"");
            let timeout = skills_format::governance::parse_duration(&text).ok_or_else(invalid)?;
            let (seconds, nanoseconds) = (timeout.as_secs(), timeout.subsec_nanos());
            Ok(quote!(.timeout(::core::time::Duration::new(#seconds, #nanoseconds))))
        }
        "max_result_tokens" => number(option, 1).map(|tokens| quote!(.max_result_tokens(#tokens))),
        "max_retries" => number(option, 0).map(|retries| quote!(.max_retries(#retries))),
        "annotations" => option.value()?.call(Path::parse_mod_style).map(|path| quote!(.annotations(#path))),
        "guardrails" => {
            let input = option.value()?;
            let list;
            bracketed!(list in input);
            let paths = list.parse_terminated(Path::parse_mod_style, Token![,]);
            let paths =
                paths.map_err(|error| Error::new(error.span(), "list functions with `#[guardrail]`"))?;
            let paths = paths.into_iter();
            Ok(quote!(#(.guardrail(<#paths as #runtime::__private::GuardrailFunction>::VALUE()))*))
        }
        _ => Err(option.error(
            "the options are `timeout`, `max_result_tokens`, `max_retries`, `guardrails` and `annotations`",
        )),
    }
}

fn number(option: &ParseNestedMeta<'_>, least: u32) -> Result<u32> {
    let input = option.value()?;
    let invalid = input.error(format!("write a whole number, {least} or more"));
    let number = input.parse().and_then(|literal: LitInt| literal.base10_parse());
    number.ok().filter(|&number| number >= least).ok_or(invalid)
}
