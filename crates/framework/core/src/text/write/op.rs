//! One op: its results, its name, and its generic or custom form.

use smallvec::SmallVec;

use super::OpPrinter;
use super::names::{Names, Start};
use crate::op::info::SyntaxInfo;
use crate::text::holes::{Form, Visit};
use crate::{Attribute, Body, Location, Op, RegionStyle};

type Entries = SmallVec<[(&'static str, Attribute); 4]>;

/// What an op called `name` is written as, where `dialect` is the default.
#[inline]
fn short_name(name: &'static str, dialect: &str) -> &'static str {
    // With AVX-512, comparing with an empty string takes hundreds of cycles.
    if dialect.is_empty() {
        return name;
    }
    let rest = name.strip_prefix(dialect);
    let short = rest.and_then(|rest| rest.strip_prefix('.'));
    short.filter(|short| !short.contains('.')).unwrap_or(name)
}

impl<'a> OpPrinter<'a> {
    pub(super) fn op(&mut self, op: Op) {
        match self.body.nested(op) {
            Some(nested) => self.nested_body(nested, self.names.start_of_nested(op)),
            None => self.flat_op(op),
        }
    }

    pub(super) fn nested_body(&mut self, nested: &'a Body, start: Start) {
        if self.is_survey && !self.options.locations && !nested.may_need_aliases() {
            return;
        }
        let names = if self.is_survey {
            Names::default()
        } else {
            nested.prefetch();
            Names::new(nested, start, self.options.generic)
        };
        let outer_body = std::mem::replace(&mut self.body, nested);
        let outer_names = std::mem::replace(&mut self.names, names);
        self.flat_op(nested.root());
        self.body = outer_body;
        self.names = outer_names;
    }

    fn flat_op(&mut self, op: Op) {
        let body = self.body;
        let location = self
            .options
            .locations
            .then(|| body.context().location_attribute(body.location(op)));
        if let Some(location) = location {
            self.holes().visits.push(Visit {
                entity: location.into(),
                may_follow: true,
            });
        }
        if self.is_survey && location.is_some() && !body.may_need_alias(op) {
            return;
        }
        self.results(op);
        self.bare_op(op);
        if let Some(location) = location {
            self.text(" ");
            self.entity(location.into(), Form::Trailing);
        }
    }

    /// Writes `op`, which has no body of its own, without the names of its results or its location.
    #[inline]
    pub fn bare_op(&mut self, op: Op) {
        let kind = self.body.kind(op);
        let outer_dialect = self.default_dialect;
        match &kind.0.syntax {
            syntax @ (SyntaxInfo::Format(_) | SyntaxInfo::Custom { .. })
                if !self.options.generic =>
            {
                let start = self.out.len();
                self.text(short_name(kind.name(), outer_dialect));
                self.default_dialect = kind.0.default_dialect.unwrap_or_default();
                match syntax {
                    SyntaxInfo::Format(format) => assert!(
                        self.formatted_op(op, format).is_some(),
                        "a malformed '{kind}' can be printed only in the generic form"
                    ),
                    SyntaxInfo::Custom { print, .. } if print(self, op).is_some() => {}
                    _ => {
                        self.out.truncate(start);
                        self.generic_op(op);
                    }
                }
            }
            _ => {
                self.default_dialect = kind.0.default_dialect.unwrap_or_default();
                self.generic_op(op);
            }
        }
        self.default_dialect = outer_dialect;
    }

    /// Writes the location of a block's argument, if locations are written.
    pub(super) fn argument_location(&mut self, location: Location) {
        if self.options.locations {
            self.text(" ");
            let location = self.body.context().location_attribute(location);
            self.entity(location.into(), Form::TrailingInline);
        }
    }

    #[inline]
    fn results(&mut self, op: Op) {
        let mut rest = self.body.results(op);
        while let [first, others @ ..] = rest {
            let members = others
                .iter()
                .take_while(|&&other| self.names.continues_group(other))
                .count();
            self.names.write(*first, false, &mut self.printer.out);
            if members > 0 {
                write!(self, ":{}", members + 1);
            }
            rest = &others[members..];
            self.text(if rest.is_empty() { " = " } else { ", " });
        }
    }

    /// MLIR numbers aliases as if regions came first, then types, then all properties and attributes
    /// by name. So those two are written unvisited, and visited at the end.
    fn generic_op(&mut self, op: Op) {
        let body = self.body;
        let kind = body.kind(op);
        self.string(kind.name());
        self.value_list("(", ")", body.operands(op));
        if !body.successors(op).is_empty() {
            let successors = body.successors(op).iter().copied();
            self.list("[", "]", successors, Self::successor);
        }

        let mut properties = Entries::new();
        let mut attributes = Entries::new();
        let are_attributes = self.options.properties_as_attributes
            || kind.0.loaded.is_some_and(|loaded| !loaded.has_properties);
        if !kind.is_registered() {
            if let Some(whole) = body.properties(op)[0] {
                self.unvisited(" <", ">", |p| p.attribute(whole));
            }
        } else if are_attributes {
            attributes = self.properties(op, |_, _| true);
        } else {
            properties = self.properties(op, |_, _| true);
            properties.sort_by_key(|&(name, _)| name);
        }
        if !properties.is_empty() {
            self.unvisited(" <", ">", |p| p.dictionary(properties.iter().copied()));
        }

        if !body.regions(op).is_empty() {
            self.list(" (", ")", body.regions(op), |p, &region| {
                p.region(region, RegionStyle::Generic)
            });
        }

        let discardable = body.attributes(op).iter();
        attributes.extend(discardable.map(|&(name, value)| (name.as_str(), value)));
        if !attributes.is_empty() {
            attributes.sort_by_key(|&(name, _)| name);
            self.unvisited(" ", "", |p| p.dictionary(attributes.iter().copied()));
        }

        self.generic_signature(op);
        properties.extend(attributes);
        self.visit_by_name(properties);
    }

    /// Writes something between two texts, without counting it in the order of aliases.
    pub(super) fn unvisited(&mut self, before: &str, after: &str, write: impl FnOnce(&mut Self)) {
        let visits_before = self.holes().visits.len();
        self.text(before);
        write(self);
        self.text(after);
        self.holes().visits.truncate(visits_before);
    }

    fn generic_signature(&mut self, op: Op) {
        let body = self.body;
        let operands = body.operands(op).iter().copied();
        self.list(" : (", ") -> ", operands, Self::type_of);

        let results = body.results(op).iter();
        let types: SmallVec<[_; 4]> = results.map(|&result| body.type_of(result)).collect();
        self.result_types(&types);
    }

    fn visit_by_name(&mut self, mut entries: Entries) {
        entries.retain(|(_, value)| value.extent().is_contextual);
        entries.sort_by_key(|&(name, _)| name);
        let visits = entries.iter().map(|&(_, value)| Visit {
            entity: value.into(),
            may_follow: false,
        });
        self.holes().visits.extend(visits);
    }

    #[inline]
    fn properties(&self, op: Op, mut keep: impl FnMut(usize, Attribute) -> bool) -> Entries {
        let mut entries = Entries::new();
        for (slot, (field, value)) in self
            .body
            .kind(op)
            .0
            .properties
            .iter()
            .zip(self.body.properties(op))
            .enumerate()
        {
            entries.extend(
                value
                    .filter(|&value| keep(slot, value))
                    .map(|value| (field.name, value)),
            );
        }
        entries
    }

    /// Whether a custom form that does not show a property in its own way must list it.
    #[inline]
    fn is_worth_listing(&self, op: Op, slot: usize, value: Attribute) -> bool {
        let info = self.body.kind(op).0;
        !info.is_segment_slot(slot) && !info.properties[slot].is_default(value)
    }

    /// The attributes, and the properties that `is_shown` does not answer for, sorted by name.
    fn unshown_attributes(&self, op: Op, is_shown: impl Fn(usize) -> bool) -> Entries {
        let mut entries = self.properties(op, |slot, value| {
            !is_shown(slot) && self.is_worth_listing(op, slot, value)
        });
        let attributes = self.body.attributes(op).iter();
        entries.extend(attributes.map(|&(name, value)| (name.as_str(), value)));
        entries.sort_by_key(|&(name, _)| name);
        entries
    }

    /// What a custom directive is given for `attr-dict`. `shown` has a bit for each property that
    /// is written elsewhere.
    #[doc(hidden)]
    pub fn attr_dict(&self, op: Op, shown: u64) -> Vec<(&'static str, Attribute)> {
        self.unshown_attributes(op, |slot| shown >> slot & 1 == 1)
            .into_vec()
    }

    /// Writes `<{name = value, ...}>`, unless `shown` has a bit for each property that is set.
    pub(super) fn property_dictionary(&mut self, op: Op, shown: u64) {
        let mut entries = self.properties(op, |slot, value| {
            shown >> slot & 1 == 0 && self.is_worth_listing(op, slot, value)
        });
        if !entries.is_empty() {
            entries.sort_by_key(|&(name, _)| name);
            self.text("<");
            self.dictionary(entries);
            self.text(">");
        }
    }

    /// Writes the attributes, and the properties that `is_shown` does not answer for, after
    /// `prefix`.
    #[inline]
    pub(super) fn attribute_dictionary(
        &mut self,
        op: Op,
        prefix: &str,
        is_shown: impl Fn(usize) -> bool,
    ) {
        let is_listed = |(slot, value): (usize, &Option<Attribute>)| {
            value.is_some_and(|value| !is_shown(slot) && self.is_worth_listing(op, slot, value))
        };
        let mut slots = self.body.properties(op).iter().enumerate();
        if self.body.attributes(op).is_empty() && !slots.any(is_listed) {
            return;
        }
        let entries = self.unshown_attributes(op, is_shown);
        self.text(prefix);
        self.dictionary(entries);
    }

    /// Writes ` {name = value, ...}` with the attributes and properties of `op`, if it has any.
    /// Left out are the properties that text calls by a name in `shown`, those at their default,
    /// and segment sizes.
    pub fn attributes(&mut self, op: impl Into<Op>, shown: &[&str]) {
        let op = op.into();
        let fields = self.body.kind(op).0.properties;
        self.attribute_dictionary(op, " ", |slot| shown.contains(&fields[slot].name));
    }

    /// As [`attributes`](Self::attributes), with the keyword `attributes` before them.
    pub fn attributes_with_keyword(&mut self, op: impl Into<Op>, shown: &[&str]) {
        let op = op.into();
        let fields = self.body.kind(op).0.properties;
        self.attribute_dictionary(op, " attributes ", |slot| {
            shown.contains(&fields[slot].name)
        });
    }
}
