//! `#[guardrail(input)]` and `#[guardrail(output)]`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, FnArg, ItemFn, Result, Type};

use super::Attribute;
use super::parameter::ungrouped;

pub(crate) struct Guardrail;

impl Attribute for Guardrail {
    const NAME: &str = "guardrail";
    const TYPE: &str = "Guardrail";

    fn value(runtime: &TokenStream, options: TokenStream, function: &ItemFn) -> Result<TokenStream> {
        let usage = "write `#[guardrail(input)]` or `#[guardrail(output)]`";
        let phase: Ident = syn::parse2(options).map_err(|error| Error::new(error.span(), usage))?;
        let (parameters, expected): (&[&str], _) = match phase.to_string().as_str() {
            "input" => (&["__call"], "an input guardrail takes `(call: &ToolCall)`"),
            "output" => (
                &["__call", "__output"],
                "an output guardrail takes `(call: &ToolCall, output: &ToolOutput)`",
            ),
            _ => return Err(Error::new(phase.span(), usage)),
        };
        let signature = &function.sig;
        let is_borrowed = |input: &FnArg| matches!(input, FnArg::Typed(input) if matches!(ungrouped(&input.ty), Type::Reference(_)));
        if signature.inputs.len() != parameters.len() || !signature.inputs.iter().all(is_borrowed) {
            return Err(Error::new(signature.paren_token.span.join(), expected));
        }

        let parameters: Vec<Ident> =
            parameters.iter().map(|name| Ident::new(name, Span::call_site())).collect();
        let (ident, name) = (&signature.ident, signature.ident.unraw().to_string());
        let wait = signature.asyncness.map(|_| quote_spanned!(signature.output.span()=> .await));
        let verdict = quote_spanned! {signature.output.span()=> {
            let verdict: #runtime::Verdict = #ident(#(&#parameters),*) #wait;
            verdict
        }};
        let future = if wait.is_some() {
            quote!(async move #verdict)
        } else {
            quote!(#runtime::__private::off_thread(move || #verdict))
        };
        // One value, so that a guardrail which both a skill and its tool name runs, and asks, once.
        Ok(quote! {
            static __VALUE: ::std::sync::LazyLock<#runtime::Guardrail> =
                ::std::sync::LazyLock::new(|| #runtime::Guardrail::#phase(#name, |#(#parameters),*| #future));
            ::core::clone::Clone::clone(&*__VALUE)
        })
    }
}
