//! Constants. LLVM has no instructions for them: each is written where it is used.

use laminir::prelude::*;
use laminir_llvm::{self as llvm, ArrayType, Content, Parts, StructType};

use crate::Writer;
use crate::text::{put, quoted, symbol, write_number};

/// A short splat can stand for more text than there is memory for.
const MAX_ELEMENTS: u64 = 1 << 27;

impl Writer<'_> {
    /// The content of the result of `op`, if that is a constant with one.
    pub(crate) fn content_of(&self, body: &Body, op: Op) -> Option<Result<Content, String>> {
        if let Some(constant) = body.cast::<llvm::Constant>(op) {
            return Some(Content::of(constant.value, body.type_of(constant.result)));
        }
        let content = match () {
            _ if body.is::<llvm::Zero>(op) => Content::Zero,
            _ if body.is::<llvm::Undef>(op) => Content::Undef,
            _ if body.is::<llvm::Poison>(op) => Content::Poison,
            _ => Content::Address(body.cast::<llvm::AddressOf>(op)?.symbol),
        };
        Some(Ok(content))
    }

    /// The text of the result of `op`, without its type, if that is a constant.
    pub(crate) fn constant(&mut self, body: &Body, op: Op) -> Option<Result<String, String>> {
        if let Some(content) = self.content_of(body, op) {
            return Some(
                content.and_then(|content| self.content(&content, body.type_of(body.result(op)))),
            );
        }
        if let Some(address) = body.cast::<llvm::BlockAddress>(op) {
            return Some(self.block_address(&address));
        }
        if let Some(address) = body.cast::<llvm::DsoLocalEquivalent>(op) {
            return Some(Ok(format!(
                "dso_local_equivalent {}",
                symbol(address.function)
            )));
        }
        body.is::<llvm::NoneToken>(op).then(|| Ok("none".into()))
    }

    fn block_address(&mut self, address: &llvm::BlockAddress) -> Result<String, String> {
        let (name, tag) = address.target();
        let module = self.module;
        let tags = self.tagged_blocks.entry(name).or_insert_with(|| {
            let function = module.symbol_in(module.root(), name.as_str());
            function
                .and_then(|op| module.nested(op))
                .map(tagged_blocks)
                .unwrap_or_default()
        });
        match tags.get(&tag) {
            Some(0) => Err("refers to the entry block, which has no address".into()),
            Some(number) => Ok(format!("blockaddress({}, %b{number})", symbol(name))),
            None => Err(format!(
                "refers to {tag}, which no 'llvm.blocktag' of @{name} has"
            )),
        }
    }

    /// The text of a `content` of type `ty`, without that type.
    pub(crate) fn content(&mut self, content: &Content, ty: Type) -> Result<String, String> {
        let mut out = String::new();
        self.write_content(&mut out, content, ty).map(|()| out)
    }

    fn write_content(
        &mut self,
        out: &mut String,
        content: &Content,
        ty: Type,
    ) -> Result<(), String> {
        match content {
            Content::Number(number) => write_number(out, number),
            Content::Zero if llvm::is_pointer(ty) => out.push_str("null"),
            Content::Zero => out.push_str("zeroinitializer"),
            Content::Undef => out.push_str("undef"),
            Content::Address(name)
                if self
                    .module
                    .symbol_in(self.module.root(), name.as_str())
                    .is_none() =>
            {
                return Err(format!("refers to @{name}, which is not defined"));
            }
            Content::Address(name) => out.push_str(&symbol(*name)),
            Content::Parts(parts) if let Some(bytes) = parts.as_bytes() => {
                put!(out, "c{}", quoted(bytes))
            }
            Content::Parts(parts) if llvm::is_scalable(ty) => {
                self.write_scalable(out, parts, ty)?
            }
            Content::Parts(parts) => {
                self.write_parts(out, ty, |writer, out, index| {
                    let (part_type, part) = parts.get(index)?;
                    writer.write_content(out, &part, part_type)
                })?;
            }
            _ => out.push_str("poison"),
        }
        Ok(())
    }

    /// Writes a struct, an array or a vector. `write_part` writes what follows the type of each part.
    pub(crate) fn write_parts(
        &mut self,
        out: &mut String,
        ty: Type,
        mut write_part: impl FnMut(&mut Self, &mut String, u64) -> Result<(), String>,
    ) -> Result<(), String> {
        check_size(ty)?;
        let (open, close) = match ty.get::<StructType>() {
            Some(fields) if fields.is_packed => ("<{ ", " }>"),
            Some(_) => ("{ ", " }"),
            None if ty.get::<ArrayType>().is_some() => ("[", "]"),
            None => ("<", ">"),
        };
        out.push_str(open);
        for index in 0..Parts::count_of(ty).unwrap_or(0) {
            let separator = if index == 0 { "" } else { ", " };
            put!(
                out,
                "{separator}{} ",
                self.types.text(Parts::type_of(ty, index))?
            );
            write_part(self, out, index)?;
        }
        out.push_str(close);
        Ok(())
    }

    /// Lane 0, in all lanes.
    fn write_scalable(&mut self, out: &mut String, parts: &Parts, ty: Type) -> Result<(), String> {
        let (lane_type, lane) = parts.get(0)?;
        let lane = format!(
            "{} {}",
            self.types.text(lane_type)?,
            self.content(&lane, lane_type)?
        );
        let vector = self.types.text(ty)?;
        let mask = self.types.text(ty.with_element(Type::I32))?;
        put!(
            out,
            "shufflevector ({vector} insertelement ({vector} poison, {lane}, i64 0), {vector} poison, {mask} zeroinitializer)"
        );
        Ok(())
    }
}

pub(crate) fn check_size(ty: Type) -> Result<(), String> {
    if llvm::flat_shape(ty).0 > MAX_ELEMENTS {
        return Err(format!(
            "has a constant of more than {MAX_ELEMENTS} elements that are not all zero"
        ));
    }
    Ok(())
}

fn tagged_blocks(function: &Body) -> foldhash::HashMap<Attribute, usize> {
    let mut tags = foldhash::HashMap::default();
    let blocks = function
        .regions(function.root())
        .iter()
        .flat_map(|&region| function.blocks(region));
    for (number, block) in blocks.enumerate() {
        let found = function
            .ops(block)
            .filter_map(|op| function.cast::<llvm::BlockTag>(op));
        tags.extend(found.map(|op| (op.tag, number)));
    }
    tags
}
