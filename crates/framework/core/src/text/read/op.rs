//! One op: its results, its name, and its generic or custom form.

use smallvec::SmallVec;

use super::{OpParser, ValueUse};
use crate::op::info::SyntaxInfo;
use crate::{Attribute, Body, Diagnostic, Location, NewOp, Op, OpKind, Result, did_you_mean};

/// A direct-mapped cache that spares a hash lookup, and for `return` a second one, for nearly every
/// op.
pub(super) struct RecentKinds<'a>([Option<(&'a str, &'static str, OpKind)>; 64]);

impl Default for RecentKinds<'_> {
    fn default() -> Self {
        Self([None; 64])
    }
}

/// Each name, and how many results it stands for.
type ResultNames = SmallVec<[(ValueUse, u32); 2]>;

impl<'a> OpParser<'a> {
    /// Takes an op, and leaves it in no block.
    pub(super) fn op(&mut self) -> Result<Op> {
        let start = self.location();
        let mut names = ResultNames::new();
        self.result_names(&mut names)?;
        let op = self.unnamed_op()?;

        let named: u64 = names.iter().map(|&(_, count)| u64::from(count)).sum();
        let actual = self.body.results(op).len();
        if named != 0 && named != actual as u64 {
            let message = format_args!(
                "'{}' has {actual} results, but {named} are named",
                self.body.kind(op)
            );
            return Err(Diagnostic::error(start, message));
        }

        let mut index = 0;
        for &(name, count) in &names {
            self.define(name, self.body.results(op)[index], count)?;
            index += count as usize;
        }
        Ok(op)
    }

    /// Takes `%a, %b:2 =`, if it is there.
    #[inline]
    fn result_names(&mut self, names: &mut ResultNames) -> Result {
        while self.is_at_value() {
            let name = self.value_name()?;
            let count = if self.eat(":") {
                self.integer::<u32>()?
            } else {
                1
            };
            if count == 0 {
                return Err(Diagnostic::error(
                    name.location(),
                    "a name must stand for at least one result",
                ));
            }
            names.push((name, count));

            if !self.eat(",") {
                self.expect("=")?;
                break;
            }
            if !self.is_at_value() {
                return Err(self.expected("the name of another result"));
            }
        }
        Ok(())
    }

    fn unnamed_op(&mut self) -> Result<Op> {
        let start = self.at;
        let kind = self.op_name()?;
        if !kind.has_own_body() {
            return self.op_after_name(kind, start);
        }
        let nested = self.nested_body(kind, start)?;
        Ok(self.body.adopt(nested))
    }

    /// Takes what follows the name of an op that has its own body, in which about `ops` ops are
    /// expected.
    pub(super) fn own_body(&mut self, kind: OpKind, start: usize, ops: usize) -> Result<Box<Body>> {
        let outer_body =
            std::mem::replace(&mut self.body, Body::rootless(self.parser.context, ops));
        let outer_names = (
            std::mem::take(&mut self.values),
            std::mem::take(&mut self.blocks),
        );
        self.values.reserve(ops);
        let root = self.op_after_name(kind, start).and_then(|root| {
            self.blocks.finish()?;
            self.values.finish(&mut self.body, self.parser.text)?;
            Ok(root)
        });
        (self.values, self.blocks) = outer_names;
        let mut nested = Box::new(std::mem::replace(&mut self.body, outer_body));
        nested.set_root(root?);
        nested.trim();
        Ok(nested)
    }

    fn op_after_name(&mut self, kind: OpKind, start: usize) -> Result<Op> {
        let location = self.source.location(start);
        let outer = (
            self.kind.replace(kind),
            std::mem::replace(&mut self.op_start, start),
            self.default_dialect,
        );
        let mut new = NewOp::of_kind(kind);
        let read = if self.byte(start) == b'"' {
            self.generic_op(&mut new, location)
        } else {
            self.default_dialect = kind.0.default_dialect.unwrap_or(self.default_dialect);
            match kind.0.syntax {
                SyntaxInfo::Format(format) => self.formatted_op(&mut new, format),
                SyntaxInfo::Custom { parse, .. } => parse(self).map(|parsed| new = parsed),
                SyntaxInfo::Generic => Err(Diagnostic::error(
                    location,
                    format_args!("'{kind}' has no custom form; write \"{kind}\"(...)"),
                )),
            }
        };
        (self.kind, self.op_start, self.default_dialect) = outer;
        read?;
        new.location = Some(self.optional_location(location)?);
        // A short text can ask for millions of results, each of which takes the memory of several
        // parts.
        self.gain(start, 4 * new.result_types.len())?;
        Ok(self.body.create_flat(&mut new))
    }

    #[inline]
    pub(super) fn optional_location(&mut self, otherwise: Location) -> Result<Location> {
        if self.is_at("loc") {
            self.trailing_location()
        } else {
            Ok(otherwise)
        }
    }

    pub(super) fn op_name(&mut self) -> Result<OpKind> {
        let location = self.location();
        if self.is_at_string() {
            let name = self.string()?;
            return self
                .context
                .op_kind(&name)
                .map_or_else(|| self.unregistered(&name, location), Ok);
        }

        let Some(name) = self.peek_keyword() else {
            // The op before is complete, so the fault is here and not at the end of its line.
            return Err(Diagnostic::error(
                location,
                self.expected("an op").message(),
            ));
        };
        self.parser.advance_to(self.parser.at + name.len());

        // The last bytes tell most names apart, and are quicker to hash than all of them.
        let tail = name
            .bytes()
            .rev()
            .take(4)
            .fold(name.len(), |hash, byte| hash * 31 + usize::from(byte));
        let slot = tail % self.recent_kinds.0.len();
        if let Some((spelling, dialect, kind)) = self.recent_kinds.0[slot]
            && spelling == name
            && std::ptr::eq(dialect, self.default_dialect)
        {
            return Ok(kind);
        }

        let in_default = || {
            self.context
                .op_kind(&format!("{}.{name}", self.default_dialect))
        };
        let kind = self
            .context
            .op_kind(name)
            .or_else(in_default)
            .ok_or_else(|| self.unknown_op(name, location))?;
        self.recent_kinds.0[slot] = Some((name, self.default_dialect, kind));
        Ok(kind)
    }

    #[cold]
    fn unknown_op(&self, name: &str, location: Location) -> Diagnostic {
        let full = if name.contains('.') {
            name.to_owned()
        } else {
            format!("{}.{name}", self.default_dialect)
        };
        let kinds = || self.context.op_kinds().map(OpKind::name);
        let same_tail =
            kinds().find(|known| known.split_once('.').is_some_and(|(_, tail)| tail == name));
        let hint = match (same_tail, name.split_once('.')) {
            (Some(known), _) => format!("; did you mean '{known}'?"),
            (None, Some((dialect, _))) if !self.context.has_dialect(dialect) => {
                format!(
                    ": the dialect '{dialect}' is not registered{}",
                    did_you_mean(dialect, self.context.dialects())
                )
            }
            _ => did_you_mean(&full, kinds()),
        };
        Diagnostic::error(location, format_args!("there is no op '{name}'{hint}"))
    }

    fn unregistered(&self, name: &str, location: Location) -> Result<OpKind> {
        if name.is_empty() || name.contains('\0') {
            return Err(Diagnostic::error(
                location,
                "the name of an op cannot be empty or hold a NUL",
            ));
        }
        let kind = OpKind::unregistered(name);
        if self.context.has_dialect(kind.dialect()) {
            return Err(self.unknown_op(name, location));
        }
        if !self.context.allows_unregistered() {
            let message = format_args!(
                "the dialect of '{name}' is not registered; --allow-unregistered-dialect accepts such ops"
            );
            return Err(Diagnostic::error(location, message));
        }
        Ok(kind)
    }

    /// Takes `<attribute>` if it comes next.
    #[inline]
    pub(super) fn optional_properties(&mut self) -> Result<Option<Attribute>> {
        if !self.eat("<") {
            return Ok(None);
        }
        let properties = self.attribute()?;
        self.expect(">")?;
        Ok(Some(properties))
    }

    /// Sets the properties of a registered op from a dictionary, which errors place at `location`.
    pub(super) fn set_properties(
        op: &mut NewOp,
        properties: Attribute,
        location: Location,
    ) -> Result {
        let kind = op.kind;
        let error = |message| Diagnostic::error(location, format_args!("'{kind}' op {message}"));
        let dictionary = properties.kind();
        let Some(entries) = dictionary.entries() else {
            return Err(error(format!(
                "needs a dictionary as its properties, not {properties}"
            )));
        };
        for &(name, value) in entries {
            let Some(slot) = kind.0.slot_named(name.as_str()) else {
                let known = kind.0.properties.iter().map(|field| field.name);
                let hint = did_you_mean(name.as_str(), known);
                return Err(error(format!("has no property '{name}'{hint}")));
            };
            op.properties[slot] = Some(value);
        }
        Ok(())
    }

    fn generic_op(&mut self, op: &mut NewOp, location: Location) -> Result {
        let kind = op.kind;
        op.needs_regions = false;
        let operands = self.list("(", ")", |p| p.value())?;
        if self.eat("[") {
            op.successors = self.separated(Self::successor)?.into();
            self.expect("]")?;
        }
        let properties = self.optional_properties()?;
        if self.eat("(") {
            op.regions = self.separated(|p| p.region(Vec::new()))?.into();
            self.expect(")")?;
        }
        op.set_attributes(&self.attributes()?);
        match properties {
            Some(_) if kind.0.loaded.is_some_and(|loaded| !loaded.has_properties) => {
                let message =
                    format_args!("'{kind}' op has no properties; write them as attributes");
                return Err(Diagnostic::error(location, message));
            }
            Some(properties) if kind.is_registered() => {
                Self::set_properties(op, properties, location)?
            }
            Some(_) => op.properties[0] = properties,
            None => {}
        }
        self.expect(":")?;
        let signature = self.function_type()?;
        op.operands = self.resolve_all(&operands, &signature.inputs)?.into();
        op.result_types = signature.results.into();
        Ok(())
    }
}
