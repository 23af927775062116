//! Writes a module of the `llvm` dialect as the text of LLVM IR, with no LLVM installed.
//!
//! Where LLVM has changed its syntax since version 15, the old form is written, since newer versions
//! still read it. Only a flag or an intrinsic that is newer than the reader, such as `nneg`, is
//! refused by it.

extern crate laminir_framework as laminir;

mod attributes;
mod calls;
mod constants;
mod debug;
mod function;
mod hints;
mod initializer;
mod instructions;
mod intrinsics;
mod metadata;
mod module;
mod target;
mod text;
mod types;

use std::collections::BTreeMap;

use laminir::prelude::*;

/// What to write beyond the module itself.
#[derive(Clone, Default, Debug)]
pub struct Options {
    /// Give each function that has no debug information a line table, from the locations of its ops.
    pub line_tables: bool,
}

/// The LLVM IR of a [verified](Body::verify) `module`. The error is at the first op that is not of
/// the `llvm` dialect, or that LLVM has no form for.
pub fn translate(module: &Body, options: &Options) -> Result<String> {
    let mut writer = Writer {
        module,
        options,
        types: Default::default(),
        metadata: Default::default(),
        debug: Default::default(),
        intrinsics: BTreeMap::new(),
        tagged_blocks: Default::default(),
    };
    writer.module()
}

/// What all parts of a module share.
struct Writer<'a> {
    module: &'a Body,
    options: &'a Options,
    types: types::Types,
    metadata: metadata::Metadata,
    debug: debug::DebugInfo,
    /// The result and the parameters of each intrinsic that is called, by its name.
    intrinsics: BTreeMap<String, (String, String)>,
    /// For the functions whose blocks have their address taken, the number of the block of each tag.
    tagged_blocks: foldhash::HashMap<Ident, foldhash::HashMap<Attribute, usize>>,
}
