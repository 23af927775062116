//! The declarations and `impl`s in the sources of a crate.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Ident, Item, ItemImpl, ItemMod, Lit, LitStr, Meta, Type};

#[derive(Clone, Copy)]
pub enum Derive {
    Op,
    Type,
    Attribute,
    Dialect,
}

/// The attribute that configures each derive.
const HELPERS: [(&str, Derive); 4] = [
    ("op", Derive::Op),
    ("ty", Derive::Type),
    ("attr", Derive::Attribute),
    ("dialect", Derive::Dialect),
];

pub struct Declaration {
    pub file: PathBuf,
    pub derive: Derive,
    /// Its name in Rust.
    pub class: String,
    /// The struct that declares it, if it is a member of a family.
    pub family: Option<String>,
    /// Its name in the IR.
    pub name: String,
}

/// `impl interface for class`, where the trait may well be no interface.
pub struct Impl {
    pub file: PathBuf,
    pub interface: String,
    pub class: String,
}

#[derive(Default)]
pub struct Sources {
    pub declarations: Vec<Declaration>,
    pub impls: Vec<Impl>,
    /// The traits that have `#[interface]`.
    pub interfaces: HashSet<String>,
}

impl Sources {
    pub fn read(root: &Path) -> Result<Self> {
        let mut sources = Self::default();
        sources.file(root, folder_of(root))?;
        Ok(sources)
    }

    /// `folder` is where the files of its modules are.
    fn file(&mut self, file: &Path, folder: &Path) -> Result<()> {
        let failure = || format!("cannot read {}", file.display());
        let text = fs::read_to_string(file).with_context(failure)?;
        let parsed = syn::parse_file(&text).with_context(failure)?;
        if is_conditional(&parsed.attrs) {
            return Ok(());
        }
        self.items(&parsed.items, file, folder)
    }

    fn items(&mut self, items: &[Item], file: &Path, folder: &Path) -> Result<()> {
        for item in items {
            match item {
                Item::Mod(it) if !is_conditional(&it.attrs) => self.module(it, file, folder)?,
                Item::Struct(it) => self.declaration(&it.ident, &it.attrs, file),
                Item::Enum(it) => self.declaration(&it.ident, &it.attrs, file),
                Item::Impl(it) => self.impls.extend(trait_impl(it, file)),
                Item::Trait(it) if named(&it.attrs, "interface").next().is_some() => {
                    self.interfaces.insert(it.ident.to_string());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn module(&mut self, module: &ItemMod, file: &Path, folder: &Path) -> Result<()> {
        let inner = folder.join(module.ident.unraw().to_string());
        if let Some((_, items)) = &module.content {
            return self.items(items, file, &inner);
        }
        if let Some(path) = explicit_path(module) {
            let path = folder_of(file).join(path);
            return self.file(&path, folder_of(&path));
        }
        let beside = inner.with_extension("rs");
        if beside.is_file() {
            self.file(&beside, &inner)
        } else {
            self.file(&inner.join("mod.rs"), &inner)
        }
    }

    fn declaration(&mut self, class: &Ident, attributes: &[Attribute], file: &Path) {
        if is_conditional(attributes) {
            return;
        }
        for (helper, derive) in HELPERS {
            let mut declare = |class: &Ident, family: Option<&Ident>, keys: TokenStream| {
                self.declarations
                    .extend(name_in(keys).map(|name| Declaration {
                        file: file.to_owned(),
                        derive,
                        class: class.to_string(),
                        family: family.map(Ident::to_string),
                        name,
                    }));
            };
            for attribute in named(attributes, helper) {
                let Meta::List(list) = &attribute.meta else {
                    continue;
                };
                declare(class, None, list.tokens.clone());
                let lists = calls_in(list.tokens.clone()).into_iter();
                for (_, members) in lists.filter(|(key, _)| key == "members") {
                    for (member, keys) in calls_in(members) {
                        declare(&member, Some(class), keys);
                    }
                }
            }
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn last_name(path: &syn::Path) -> Option<String> {
    Some(path.segments.last()?.ident.to_string())
}

fn named<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    let is_named = move |it: &&Attribute| last_name(it.path()).as_deref() == Some(name);
    attributes.iter().filter(is_named)
}

fn is_conditional(attributes: &[Attribute]) -> bool {
    named(attributes, "cfg").next().is_some()
}

/// What `#[path = "..."]` says.
fn explicit_path(module: &ItemMod) -> Option<String> {
    let attribute = named(&module.attrs, "path").next()?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(value) if let Lit::Str(path) = &value.lit => Some(path.value()),
        _ => None,
    }
}

/// A type that is written with a path is taken for another crate's.
fn trait_impl(item: &ItemImpl, file: &Path) -> Option<Impl> {
    let (interface, _) = item.trait_.as_ref()?;
    let Type::Path(class) = &*item.self_ty else {
        return None;
    };
    let first = &class.path.segments.first()?.ident;
    let is_local = class.path.segments.len() == 1 || first == "crate" || first == "super";
    if !is_local || is_conditional(&item.attrs) {
        return None;
    }
    Some(Impl {
        file: file.to_owned(),
        interface: last_name(interface)?,
        class: last_name(&class.path)?,
    })
}

/// The value of `name = "..."` among `keys`.
fn name_in(keys: TokenStream) -> Option<String> {
    let tokens: Vec<TokenTree> = keys.into_iter().collect();
    tokens.windows(3).find_map(|window| match window {
        [TokenTree::Ident(key), _, value] if key == "name" => {
            let literal = syn::parse2::<LitStr>(value.clone().into());
            literal.ok().map(|name| name.value())
        }
        _ => None,
    })
}

/// Each `head(...)` in `tokens`, with what is in its brackets.
fn calls_in(tokens: TokenStream) -> Vec<(Ident, TokenStream)> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let call = |pair: &[TokenTree]| match pair {
        [TokenTree::Ident(head), TokenTree::Group(group)] => Some((head.clone(), group.stream())),
        _ => None,
    };
    tokens.windows(2).filter_map(call).collect()
}
