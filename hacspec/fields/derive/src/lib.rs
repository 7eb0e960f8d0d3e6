//! `#[derive(Fields)]`, which the crate `message-fields` documents.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Data, DeriveInput, Error, Expr, Field, Fields, Ident, Result, Variant, parse_macro_input,
    parse_quote,
};

/// Implements `message_fields::Fields`.
#[proc_macro_derive(Fields, attributes(symbol))]
pub fn derive(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    implementation(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// What a struct, or one variant of an enum, adds to the implementation.
struct Case {
    kind: TokenStream,
    /// An arm of `match self`.
    to_part: TokenStream,
    /// A statement that returns if `part` is this case.
    from_part: TokenStream,
}

fn implementation(input: &DeriveInput) -> Result<TokenStream> {
    let (kind, cases, fields): (_, _, Vec<&Field>) = match &input.data {
        Data::Struct(data) => {
            let case = record(&input.ident, &quote!(Self), &data.fields)?;
            (case.kind.clone(), vec![case], data.fields.iter().collect())
        }
        Data::Enum(data) => {
            let fields = Vec::from_iter(data.variants.iter().flat_map(|variant| &variant.fields));
            let (form, cases) = if fields.is_empty() {
                (quote!(Choice), data.variants.iter().map(choice).collect())
            } else {
                let cases = data.variants.iter().map(alternative);
                (quote!(OneOf), cases.collect::<Result<Vec<_>>>()?)
            };
            let kinds = cases.iter().map(|case| &case.kind);
            (quote!(Kind::#form(&[#(#kinds),*])), cases, fields)
        }
        Data::Union(_) => return Err(Error::new_spanned(input, "a message cannot be a union")),
    };
    let mut generics = input.generics.clone();
    generics.params.push(parse_quote!(Opaque));
    for Field { ty, .. } in fields {
        let bounds = &mut generics.make_where_clause().predicates;
        bounds.push(parse_quote!(#ty: Fields<Opaque>));
    }
    let (parameters, _, bounds) = generics.split_for_impl();
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let to_part = cases.iter().map(|case| &case.to_part);
    let from_part = cases.iter().map(|case| &case.from_part);
    Ok(quote! {
        const _: () = {
            use ::message_fields::{Field, Fields, Kind, Layout, Part};

            impl #parameters Fields<Opaque> for #name #arguments #bounds {
                const KIND: Kind = #kind;

                fn to_part(&self) -> Part<Opaque> {
                    match self { #(#to_part),* }
                }

                fn from_part(part: Part<Opaque>) -> Option<Self> {
                    #(#from_part)*
                    None
                }
            }
        };
    })
}

fn choice(Variant { ident, .. }: &Variant) -> Case {
    let name = ident.to_string();
    Case {
        kind: quote!(#name),
        to_part: quote!(Self::#ident => Part::Choice(#name)),
        from_part: quote!(if let Part::Choice(#name) = part { return Some(Self::#ident); }),
    }
}

fn alternative(Variant { ident, fields, .. }: &Variant) -> Result<Case> {
    let name = ident.to_string();
    match Vec::from_iter(fields)[..] {
        [
            Field {
                ident: None, ty, ..
            },
        ] => Ok(Case {
            kind: quote! {{
                let kind = <#ty as Fields<Opaque>>::KIND;
                assert!(matches!(kind, Kind::Record(_)), "name the field of this message");
                kind
            }},
            to_part: quote!(Self::#ident(inner) => inner.to_part()),
            from_part: quote! {
                if part.is(#name) { return Fields::from_part(part).map(Self::#ident); }
            },
        }),
        _ => record(ident, &quote!(Self::#ident), fields),
    }
}

fn record(ident: &Ident, path: &TokenStream, fields: &Fields) -> Result<Case> {
    let name = ident.to_string();
    let declared = fields.iter().map(declaration).collect::<Result<Vec<_>>>()?;
    let layout = quote!(&Layout { name: #name, fields: &[#(#declared),*] });
    let names = Vec::from_iter(fields.iter().map(|field| &field.ident));
    Ok(Case {
        kind: quote!(Kind::Record(#layout)),
        to_part: quote! {
            #path { #(#names),* } => Part::record(const { #layout }, [#(#names.to_part()),*])
        },
        from_part: quote! {
            if part.is(#name) {
                let [#(#names),*] = part.into_fields(#name)?;
                return Some(#path { #(#names: Fields::from_part(#names)?),* });
            }
        },
    })
}

fn declaration(field: &Field) -> Result<TokenStream> {
    let Some(name) = field.ident.as_ref().map(Ident::to_string) else {
        return Err(Error::new_spanned(field, "a message's field needs a name"));
    };
    let symbol: Expr = match field.attrs.iter().find(|it| it.path().is_ident("symbol")) {
        Some(attribute) => attribute.meta.require_name_value()?.value.clone(),
        None => parse_quote!(#name),
    };
    let ty = &field.ty;
    Ok(quote!(Field { name: #name, symbol: #symbol, kind: <#ty as Fields<Opaque>>::KIND }))
}
