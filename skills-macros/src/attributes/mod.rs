//! `#[tool]` and `#[guardrail]`.
//!
//! Both keep the function and add a type of the same name, which lives in another namespace. So one path names
//! the function to call it, and the type to get its value or to bind it in `skills!`.

mod guardrail;
mod parameter;
mod tool;

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, FnArg, ItemFn, Result, Signature};

/// What differs between the attributes.
pub(crate) struct Attribute {
    /// The name of the attribute, and of the function that gives the value.
    name: &'static str,
    /// The type of the value.
    type_name: &'static str,
    generate: fn(runtime: &TokenStream, options: TokenStream, function: &ItemFn) -> Result<Expansion>,
}

pub(crate) const TOOL: Attribute = Attribute { name: "tool", type_name: "Tool", generate: tool::generate };
pub(crate) const GUARDRAIL: Attribute =
    Attribute { name: "guardrail", type_name: "Guardrail", generate: guardrail::generate };

/// What an attribute generates for a function.
struct Expansion {
    /// The expression that makes the value. It is evaluated once.
    value: TokenStream,
    /// Items that `value` uses, and that the user's code cannot name.
    items: TokenStream,
}

pub(crate) fn expand(attribute: &Attribute, options: TokenStream, item: &TokenStream) -> TokenStream {
    let &Attribute { name: kind, type_name, generate } = attribute;
    let mut function = match syn::parse2::<ItemFn>(item.clone()) {
        Ok(function) if function.sig.receiver().is_none() => function,
        _ => {
            let message = format!("`#[{kind}]` goes on a free function; pass state through the `Context`");
            let error = Error::new(proc_macro2::Span::call_site(), message).into_compile_error();
            return quote!(#error #item);
        }
    };
    let runtime = runtime();
    // On an error the type is still made, so that its uses raise no more.
    let Expansion { value, items } = check(&function.sig, kind)
        .and_then(|()| generate(&runtime, options, &function))
        .unwrap_or_else(|error| Expansion { value: error.into_compile_error(), items: TokenStream::new() });
    for input in &mut function.sig.inputs {
        if let FnArg::Typed(input) = input {
            input.attrs.retain(|attribute| !parameter::describes_argument(attribute));
        }
    }

    let (visibility, ident, name) =
        (&function.vis, &function.sig.ident, function.sig.ident.unraw().to_string());
    let (getter, value_type) = (format_ident!("{kind}"), format_ident!("{type_name}"));
    let marker = format_ident!("{type_name}Function");
    let docs = format!("The function `{name}` as a {kind}.");
    // Every use shares one value. So a tool's schema is compiled once, and a guardrail that is named by both a skill
    // and its tool runs only once for a call.
    quote! {
        #function

        #[doc = #docs]
        #[allow(non_camel_case_types)]
        #[derive(Debug)]
        #visibility struct #ident {}

        const _: () = {
            #items

            impl #ident {
                #[doc = #docs]
                #visibility fn #getter() -> #runtime::#value_type {
                    static __VALUE: ::std::sync::LazyLock<#runtime::#value_type> =
                        ::std::sync::LazyLock::new(|| { #value });
                    ::core::clone::Clone::clone(&*__VALUE)
                }
            }
        };

        impl #runtime::__private::#marker for #ident {
            const NAME: &'static str = #name;
            const VALUE: fn() -> #runtime::#value_type = Self::#getter;
        }
    }
}

fn check(signature: &Signature, attribute: &str) -> Result<()> {
    if signature.generics.type_params().next().is_some() || signature.generics.const_params().next().is_some()
    {
        return Err(Error::new_spanned(&signature.generics, format!("a {attribute} cannot be generic")));
    }
    Ok(())
}

/// The runtime by the name that the user's manifest gives it.
fn runtime() -> TokenStream {
    let name = match crate_name("skills-runtime") {
        Ok(FoundCrate::Name(name)) => format_ident!("{name}"),
        Ok(FoundCrate::Itself) | Err(_) => format_ident!("skills_runtime"),
    };
    quote!(::#name)
}
