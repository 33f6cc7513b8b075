//! `#[guardrail(input)]`, `#[guardrail(input, tool = name)]` and `#[guardrail(output)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Error, ItemFn, Path, Result, Signature, Token, Type};

use super::Expansion;
use super::parameter::{guardrail_value, inputs, ungrouped};

const USAGE: &str =
    "write `#[guardrail(input)]`, `#[guardrail(input, tool = name)]` or `#[guardrail(output)]`";

pub(super) fn generate(runtime: &TokenStream, options: TokenStream, function: &ItemFn) -> Result<Expansion> {
    let (phase, tool) = parse_options.parse2(options).map_err(|error| Error::new(error.span(), USAGE))?;
    let signature = &function.sig;
    let name = signature.ident.unraw().to_string();
    let value = match (phase.to_string().as_str(), tool) {
        ("input", Some(tool)) => {
            let values = inputs(signature).map(guardrail_value);
            let future = future(runtime, signature, &values.collect::<Result<Vec<_>>>()?);
            quote!(#runtime::__private::guardrail_for::<#tool, _>(#name, |__call, __arguments| #future))
        }
        ("input", None) => {
            let expected =
                "an input guardrail takes `(call: &ToolCall)`, or with `tool = name` that tool's parameters";
            check_borrows(signature, 1, expected)?;
            let future = future(runtime, signature, &[quote!(&__call)]);
            quote!(#runtime::Guardrail::input(#name, |__call| #future))
        }
        ("output", None) => {
            check_borrows(
                signature,
                2,
                "an output guardrail takes `(call: &ToolCall, output: &ToolOutput)`",
            )?;
            let future = future(runtime, signature, &[quote!(&__call), quote!(&__output)]);
            quote!(#runtime::Guardrail::output(#name, |__call, __output| #future))
        }
        _ => return Err(Error::new(phase.span(), USAGE)),
    };
    Ok(Expansion { value, items: TokenStream::new() })
}

/// The phase, and the tool if one is named.
fn parse_options(input: ParseStream<'_>) -> Result<(Ident, Option<Path>)> {
    syn::custom_keyword!(tool);

    let phase = input.parse()?;
    if input.is_empty() {
        return Ok((phase, None));
    }
    input.parse::<Token![,]>()?;
    input.parse::<tool>()?;
    input.parse::<Token![=]>()?;
    let path = input.call(Path::parse_mod_style)?;
    input.parse::<Option<Token![,]>>()?;
    Ok((phase, Some(path)))
}

/// Fails with `expected` unless the function takes `count` references.
fn check_borrows(signature: &Signature, count: usize, expected: &str) -> Result<()> {
    let are_borrowed = inputs(signature).all(|input| matches!(ungrouped(&input.ty), Type::Reference(_)));
    if signature.inputs.len() == count && are_borrowed {
        Ok(())
    } else {
        Err(Error::new(signature.paren_token.span.join(), expected))
    }
}

/// The future that calls the function with `values`.
fn future(runtime: &TokenStream, signature: &Signature, values: &[TokenStream]) -> TokenStream {
    let (ident, span) = (&signature.ident, signature.output.span());
    let wait = signature.asyncness.map(|_| quote_spanned!(span=> .await));
    let verdict = quote_spanned! {span=> {
        let verdict: #runtime::Verdict = #ident(#(#values),*) #wait;
        verdict
    }};
    if wait.is_some() {
        quote!(async move #verdict)
    } else {
        quote!(#runtime::__private::off_thread(move || #verdict))
    }
}
