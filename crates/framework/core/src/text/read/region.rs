//! Regions, blocks and their arguments.

use foldhash::HashMap;

use super::{OpParser, ValueUse};
use crate::{Block, Diagnostic, InsertPoint, Location, NewOp, Region, Result, Type};

/// An argument of an entry block that an op's custom form declares before the region.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Argument {
    name: ValueUse,
    /// Its type, which the op's parser may fill in once it is known.
    pub ty: Type,
    location: Location,
}

/// Each block's name, and the first use of one that is not defined yet.
#[derive(Default)]
pub(super) struct BlockNames<'a>(HashMap<&'a str, (Block, Option<Location>)>);

impl BlockNames<'_> {
    /// Ends the region.
    pub fn finish(&self) -> Result {
        let undefined = self
            .0
            .iter()
            .filter_map(|(name, &(_, first_use))| Some((name, first_use?)));
        match undefined.min_by_key(|(_, first_use)| first_use.position()) {
            Some((name, location)) => Err(Diagnostic::error(
                location,
                format_args!("this region has no block {name}"),
            )),
            None => Ok(()),
        }
    }
}

impl OpParser<'_> {
    /// Takes `%name` and an optional location, as an argument of type `ty`.
    pub fn argument(&mut self, ty: Type) -> Result<Argument> {
        let name = self.value_name()?;
        Ok(Argument {
            name,
            ty,
            location: self.optional_location(name.location())?,
        })
    }

    /// Takes `%name: type`, then whatever `between` takes, and an optional location.
    pub fn typed_argument(
        &mut self,
        between: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Argument> {
        let name = self.value_name()?;
        let ty = self.colon_type()?;
        between(self)?;
        Ok(Argument {
            name,
            ty,
            location: self.optional_location(name.location())?,
        })
    }

    /// Takes `(%argument = %initial, ...)`. The arguments' types are left for the caller to set.
    pub fn assignments(&mut self) -> Result<(Vec<Argument>, Vec<ValueUse>)> {
        let pairs = self.list("(", ")", |p| {
            let argument = p.argument(Type::NONE)?;
            p.expect("=")?;
            Ok((argument, p.value()?))
        })?;
        Ok(pairs.into_iter().unzip())
    }

    /// Takes `^name`.
    pub fn successor(&mut self) -> Result<Block> {
        if self.peek() != b'^' {
            return Err(self.expected("a block such as '^name'"));
        }
        let location = self.location();
        let name = self.parser.prefixed_name()?;
        Ok(self
            .blocks
            .0
            .entry(name)
            .or_insert_with(|| (self.body.create_block(), Some(location)))
            .0)
    }

    /// Takes `{ blocks }`. If there are `arguments`, they are those of the entry block, which then
    /// has no label.
    pub fn region(&mut self, arguments: Vec<Argument>) -> Result<Region> {
        self.enter()?;
        self.expect("{")?;
        let outer_blocks = std::mem::take(&mut self.blocks);
        let mark = self.values.scope_mark();
        let region = self.body.create_region();
        if !arguments.is_empty() && self.peek() == b'^' {
            return Err(
                self.error("the op names the arguments of this block, so it takes no label")
            );
        }
        if !arguments.is_empty() || !matches!(self.peek(), b'^' | b'}') {
            let entry = self.body.append_block(region, &[], Location::UNKNOWN);
            self.values.reserve(arguments.len());
            self.body.reserve_arguments(entry, arguments.len());
            arguments
                .into_iter()
                .try_for_each(|argument| self.add_argument(entry, argument))?;
            self.ops(entry)?;
        }
        while !self.eat("}") {
            let block = self.label(region)?;
            self.ops(block)?;
        }
        std::mem::replace(&mut self.blocks, outer_blocks).finish()?;
        self.values.leave_scope(mark);
        self.parser.depth -= 1;
        Ok(region)
    }

    /// As [`region`](Self::region), but the region gets a block even if the text has none, and that
    /// block gets the op's declared `terminator` unless it ends in a terminator already.
    pub fn terminated_region(&mut self, arguments: Vec<Argument>) -> Result<Region> {
        let location = self.source.location(self.op_start);
        let region = self.region(arguments)?;
        let block = self
            .body
            .last_block(region)
            .unwrap_or_else(|| self.body.append_block(region, &[], location));
        let is_ended = self
            .body
            .last_op(block)
            .is_some_and(|last| self.body.kind(last).has(crate::Trait::Terminator));
        if let Some(terminator) = self
            .kind
            .and_then(|kind| kind.0.terminator)
            .filter(|_| !is_ended)
        {
            let terminator = self.body.create(NewOp::of_kind(terminator()).at(location));
            self.body.move_op(terminator, InsertPoint::End(block));
            for region in self.body.regions(terminator).to_vec() {
                self.body.append_block(region, &[], location);
            }
        }
        Ok(region)
    }

    fn add_argument(&mut self, block: Block, argument: Argument) -> Result {
        let value = self
            .body
            .add_argument(block, argument.ty, argument.location);
        self.define(argument.name, value, 1)
    }

    fn label(&mut self, region: Region) -> Result<Block> {
        let location = self.location();
        let name = self.parser.prefixed_name()?;
        let (block, first_use) = self
            .blocks
            .0
            .entry(name)
            .or_insert_with(|| (self.body.create_block(), Some(location)));
        if first_use.take().is_none() {
            return Err(Diagnostic::error(
                location,
                format_args!("the block {name} is defined twice"),
            ));
        }
        let block = *block;
        self.body.move_block(block, region, None);
        if self.is_at("(") {
            self.list("(", ")", |p| {
                let argument = p.typed_argument(|_| Ok(()))?;
                p.add_argument(block, argument)
            })?;
        }
        self.expect(":")?;
        Ok(block)
    }

    fn ops(&mut self, block: Block) -> Result {
        while !matches!(self.peek(), b'^' | b'}') {
            if self.is_at_end() {
                return Err(self.expected("an op or '}'"));
            }
            let op = self.op()?;
            self.body.move_op(op, InsertPoint::End(block));
        }
        Ok(())
    }
}
