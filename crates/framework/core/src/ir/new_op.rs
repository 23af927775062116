//! The description of an op that does not exist yet.

use std::marker::PhantomData;

use smallvec::SmallVec;

use super::{Block, Body, Op, Region, Value};
use crate::op::info::{Arity, Presence, Segments, TypeSource, Types, ValueField};
use crate::{
    Attribute, AttributeKind, FieldKey, Ident, Location, NamedAttribute, OpKind, OwnedAttribute,
    Property, Type, View,
};

/// All that it takes to create an op. A declaration's `new` gives a `NewOp<Self>`; a builder or
/// rewriter turns it into an [`Op`].
#[must_use = "nothing is created until this is given to a builder or rewriter"]
pub struct NewOp<T = ()> {
    pub(crate) kind: OpKind,
    pub(crate) operands: SmallVec<[Value; 4]>,
    pub(crate) result_types: SmallVec<[Type; 4]>,
    pub(crate) properties: SmallVec<[Option<Attribute>; 4]>,
    pub(crate) attributes: Option<Attribute>,
    /// Owns a dictionary that was made for this op, which would otherwise be kept for good.
    made_dictionary: Option<Box<OwnedAttribute>>,
    pub(crate) successors: SmallVec<[Block; 2]>,
    pub(crate) regions: SmallVec<[Region; 2]>,
    pub(crate) location: Option<Location>,
    /// Whether `result_types` still lacks those that the kind's rules give.
    pub(crate) needs_inference: bool,
    /// Whether the regions that the kind declares are to be made if they are not given.
    pub(crate) needs_regions: bool,
    class: PhantomData<fn() -> T>,
}

/// As `smallvec![item; count]`, which is a call and a loop even for a few items.
#[inline]
pub(crate) fn filled<T: Copy, const N: usize>(item: T, count: usize) -> SmallVec<[T; N]> {
    if count <= N {
        SmallVec::from_buf_and_len([item; N], count)
    } else {
        SmallVec::from_elem(item, count)
    }
}

#[inline]
fn push_all<T: Copy, const N: usize>(list: &mut SmallVec<[T; N]>, fields: &[&[T]]) {
    for &item in fields.iter().copied().flatten() {
        list.push(item);
    }
}

fn segment_sizes<T>(fields: &[&[T]]) -> Attribute {
    let sizes: SmallVec<[i32; 8]> = fields.iter().map(|field| field.len() as i32).collect();
    <[i32]>::encode(&sizes)
}

impl NewOp {
    /// An op of any kind, with no operands or results yet.
    #[inline]
    pub fn of_kind(kind: OpKind) -> Self {
        Self {
            kind,
            operands: SmallVec::new(),
            result_types: SmallVec::new(),
            properties: filled(None, kind.0.properties.len()),
            attributes: None,
            made_dictionary: None,
            successors: SmallVec::new(),
            regions: SmallVec::new(),
            location: None,
            needs_inference: false,
            needs_regions: true,
            class: PhantomData,
        }
    }

    /// Sets all the operands at once. An op with several variadic fields needs its segment sizes
    /// too.
    pub fn with_operands(mut self, operands: &[Value]) -> Self {
        self.operands = operands.into();
        self
    }

    /// Removes the operands whose positions fail `keep` from the variadic or optional fields that
    /// hold them.
    pub fn retain_operands(mut self, keep: impl Fn(usize) -> bool) -> Self {
        if let (Some(slot), Some(segments)) =
            (self.kind.0.operand_segments, self.operand_segments())
        {
            let size = |field| segments.range(field).filter(|&index| keep(index)).count() as i32;
            let sizes: Vec<i32> = (0..self.kind.0.operands.len()).map(size).collect();
            self.properties[usize::from(slot)] = Some(<[i32]>::encode(&sizes));
        }
        let mut positions = 0..;
        self.operands
            .retain(|_| positions.next().is_some_and(&keep));
        self
    }

    /// Puts `parts[i]` in the place of operand `i`. `None` if a field cannot hold that many.
    pub fn with_operand_parts(mut self, parts: &[Vec<Value>]) -> Option<Self> {
        let counts: Vec<usize> = parts.iter().map(Vec::len).collect();
        let info = self.kind.0;
        self.resize_fields(info.operands, info.operand_segments, &counts)?;
        self.operands = parts.concat().into();
        Some(self)
    }

    /// Gives it results of the types `parts[i]` in the place of result `i`. `None` if a field cannot
    /// hold that many.
    pub fn with_result_parts(mut self, parts: &[&[Type]]) -> Option<Self> {
        let counts: Vec<usize> = parts.iter().map(|types| types.len()).collect();
        let info = self.kind.0;
        self.resize_fields(info.results, info.result_segments, &counts)?;
        Some(self.with_result_types(&parts.concat()))
    }

    /// Checks that `fields` can hold `counts[i]` values where they held value `i`, and records their
    /// new sizes in the property `slot`.
    fn resize_fields(
        &mut self,
        fields: &'static [ValueField],
        slot: Option<u8>,
        counts: &[usize],
    ) -> Option<()> {
        if !self.kind.is_registered() {
            return Some(());
        }
        let recorded = slot.map(|slot| self.properties[usize::from(slot)]);
        let segments = Segments::new(fields, counts.len(), recorded)?;
        let mut sizes = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let size: usize = counts[segments.range(index)].iter().sum();
            let fits = match field.arity {
                Arity::One => size == 1,
                Arity::Optional => size <= 1,
                Arity::Many => true,
            };
            sizes.push(i32::try_from(size).ok().filter(|_| fits)?);
        }
        if let Some(slot) = slot {
            self.properties[usize::from(slot)] = Some(<[i32]>::encode(&sizes));
        }
        Some(())
    }

    /// Appends operands to its last operand field. `None` unless that is variadic.
    pub fn with_more_operands(mut self, more: &[Value]) -> Option<Self> {
        self.grow_last_field(
            self.kind.0.operands,
            self.kind.0.operand_segments,
            more.len(),
        )?;
        self.operands.extend_from_slice(more);
        Some(self)
    }

    /// Appends results to its last result field. `None` unless that is variadic.
    pub fn with_more_results(mut self, more: &[Type]) -> Option<Self> {
        self.grow_last_field(self.kind.0.results, self.kind.0.result_segments, more.len())?;
        self.result_types.extend_from_slice(more);
        Some(self)
    }

    /// Records in the property `slot` that the last of `fields` has `count` more values.
    fn grow_last_field(
        &mut self,
        fields: &[ValueField],
        slot: Option<u8>,
        count: usize,
    ) -> Option<()> {
        fields.last().filter(|last| last.arity == Arity::Many)?;
        if let Some(slot) = slot {
            let recorded = &mut self.properties[usize::from(slot)];
            let mut sizes = <[i32]>::decode((*recorded)?)?.to_vec();
            *sizes.last_mut()? += i32::try_from(count).ok()?;
            *recorded = Some(<[i32]>::encode(&sizes));
        }
        Some(())
    }

    /// Sets the successors.
    pub fn with_successors(mut self, successors: &[Block]) -> Self {
        self.successors = successors.into();
        self
    }

    /// What a derived `new` calls, with one list for each field.
    #[doc(hidden)]
    #[inline]
    pub fn declared<T>(
        kind: OpKind,
        operands: &[&[Value]],
        explicit_types: &[&[Type]],
        properties: &[Option<Attribute>],
        successors: &[&[Block]],
    ) -> NewOp<T> {
        let mut op = Self::of_kind(kind);
        push_all(&mut op.operands, operands);
        push_all(&mut op.result_types, explicit_types);
        push_all(&mut op.successors, successors);

        op.properties[..properties.len()].copy_from_slice(properties);
        if let Some(slot) = kind.0.operand_segments {
            op.properties[usize::from(slot)] = Some(segment_sizes(operands));
        }
        if let Some(slot) = kind.0.result_segments {
            op.properties[usize::from(slot)] = Some(segment_sizes(explicit_types));
        }
        op.needs_inference = kind.0.infer.is_some() || !kind.0.inferred.is_empty();
        op.retyped()
    }

    /// Gives the operand field at position `field` these values. The operands must fit the declaration.
    #[doc(hidden)]
    pub fn set_operand_field(&mut self, field: usize, values: &[Value]) {
        let segments = self
            .operand_segments()
            .expect("the op's operands fit its declaration");
        let range = segments.range(field);
        if range.len() == values.len() {
            return self.operands[range].copy_from_slice(values);
        }
        self.operands.drain(range.clone());
        self.operands.insert_from_slice(range.start, values);
        if let Some(slot) = self.kind.0.operand_segments {
            let size = |index| if index == field { values.len() } else { segments.size(index) } as i32;
            let sizes: Vec<i32> = (0..self.kind.0.operands.len()).map(size).collect();
            self.properties[usize::from(slot)] = Some(<[i32]>::encode(&sizes));
        }
    }

    fn operand_segments(&self) -> Option<Segments> {
        let info = self.kind.0;
        let sizes = info
            .operand_segments
            .map(|slot| self.properties[usize::from(slot)]);
        Segments::new(info.operands, self.operands.len(), sizes)
    }

    /// Fills in default properties, and result types that follow from the rest.
    #[inline]
    pub(crate) fn complete(&mut self, body: &Body) {
        for (slot, field) in self.properties.iter_mut().zip(self.kind.0.properties) {
            if let (None, Presence::Default(default)) = (*slot, field.presence) {
                *slot = Some(default());
            }
        }
        // Where inference fails the op gets too few results, which the verifier reports.
        if std::mem::take(&mut self.needs_inference) {
            self.result_types = self.infer_results(body).unwrap_or_default();
        }
    }

    /// A shortcut for most ops: their one result has the type of an operand, or of a
    /// property. `None` says nothing.
    #[inline]
    fn type_of_only_result(&self, body: &Body) -> Option<Type> {
        let info = self.kind.0;
        let ([_], [rule]) = (info.results, info.inferred) else {
            return None;
        };
        let is_single = |field: &ValueField| field.arity == Arity::One;
        let has_one_value_per_field =
            info.operands.len() == self.operands.len() && info.operands.iter().all(is_single);
        if !has_one_value_per_field || rule.transform.is_some() {
            return None;
        }
        match rule.source {
            TypeSource::Field(field) => Some(body.type_of(*self.operands.get(usize::from(field))?)),
            TypeSource::Property(slot) => self.properties[usize::from(slot)]?.ty(),
            TypeSource::Exact => None,
        }
    }

    fn infer_results(&self, body: &Body) -> Option<SmallVec<[Type; 4]>> {
        let info = self.kind.0;
        if let Some(infer) = info.infer {
            return Some(infer(self, body)?.into());
        }
        if let Some(ty) = self.type_of_only_result(body) {
            return Some(filled(ty, 1));
        }
        let segments = self.operand_segments()?;
        let first_type_of = |field: u8| {
            let field = Some(usize::from(field)).filter(|&field| field < info.operands.len())?;
            Some(body.type_of(*self.operands[segments.range(field)].first()?))
        };
        let rule_for = |index| {
            info.inferred
                .iter()
                .find(|rule| usize::from(rule.target) == info.operands.len() + index)
        };
        let is_explicit_single =
            |&index: &usize| info.results[index].arity == Arity::One && rule_for(index).is_none();
        let variadic_count =
            self.result_types.len() - (0..info.results.len()).filter(is_explicit_single).count();
        let mut explicit = self.result_types.iter().copied();
        let mut types = SmallVec::new();
        for (index, field) in info.results.iter().enumerate() {
            match rule_for(index).map(|rule| rule.apply(info, &self.properties, first_type_of)) {
                Some(Types::Each(ty)) => types.push(ty),
                Some(Types::List(list)) => types.extend(list),
                Some(Types::Unknown) => return None,
                None if field.arity == Arity::One => types.extend(explicit.next()),
                None => types.extend(explicit.by_ref().take(variadic_count)),
            }
        }
        Some(types)
    }
}

impl<T> NewOp<T> {
    /// What kind of op it will be.
    pub fn kind(&self) -> OpKind {
        self.kind
    }

    /// All of its operands.
    pub fn operands(&self) -> &[Value] {
        &self.operands
    }

    /// The property that text calls `name`.
    pub fn property(&self, name: &str) -> Option<Attribute> {
        self.properties[self.kind.0.slot_named(name)?]
    }

    /// Sets an operand field or a property, as in `.with(AddI::OVERFLOW, flags)`.
    pub fn with<K: FieldKey<T>>(self, key: K, value: K::Value<'_>) -> Self {
        let mut op = self.untyped();
        key.set(&mut op, value);
        op.retyped()
    }

    /// Sets all the result types, instead of any that were given or would be inferred.
    pub fn with_result_types(mut self, types: &[Type]) -> Self {
        self.result_types = types.into();
        self.needs_inference = false;
        self
    }

    /// Gives it these regions, which belong to no op yet. Declared regions that are not given start
    /// empty.
    pub fn with_regions(mut self, regions: impl IntoIterator<Item = Region>) -> Self {
        self.regions = regions.into_iter().collect();
        self
    }

    /// Sets attributes by the names that text gives them. Those that name a property set that
    /// property.
    #[inline]
    pub fn with_attributes(mut self, attributes: &[NamedAttribute]) -> Self {
        self.set_attributes(attributes);
        self
    }

    pub(crate) fn set_attributes(&mut self, attributes: &[NamedAttribute]) {
        let mut others: Vec<NamedAttribute> = Vec::new();
        for &(name, value) in attributes {
            match self.kind.0.slot_named(name.as_str()) {
                Some(slot) => self.properties[slot] = Some(value),
                None => others.push((name, value)),
            }
        }
        if !others.is_empty() {
            others.reverse();
            let old = self.attributes.map(Attribute::kind);
            others.extend(
                old.as_deref()
                    .and_then(AttributeKind::entries)
                    .unwrap_or_default(),
            );
            others.sort_by_key(|(name, _)| name.as_str());
            others.dedup_by_key(|(name, _)| *name);
            self.set_dictionary(others);
        }
    }

    fn set_dictionary(&mut self, entries: Vec<NamedAttribute>) {
        if entries.is_empty() {
            self.attributes = None;
        } else if crate::activity::is_working() {
            self.attributes = Some(Attribute::dictionary(entries));
        } else {
            let dictionary = OwnedAttribute::new(|| Attribute::dictionary(entries));
            self.attributes = Some(*dictionary);
            self.made_dictionary = Some(Box::new(dictionary));
        }
    }

    /// Removes the property or attribute that text calls `name`.
    pub fn without_attribute(mut self, name: &str) -> Self {
        if let Some(slot) = self.kind.0.slot_named(name) {
            self.properties[slot] = None;
        } else if let Some(dictionary) = self.attributes.map(Attribute::kind)
            && let Some(entries) = dictionary.entries()
        {
            let name = Ident::new(name);
            let kept: Vec<_> = entries
                .iter()
                .copied()
                .filter(|&(key, _)| key != name)
                .collect();
            self.set_dictionary(kept);
        }
        self
    }

    /// Gives it a location other than the builder's.
    pub fn at(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    /// Gives it `location`, unless it has one.
    #[doc(hidden)]
    #[inline]
    pub fn or_at(mut self, location: Location) -> Self {
        self.location.get_or_insert(location);
        self
    }

    /// Forgets which declaration it came from.
    #[inline]
    pub fn untyped(self) -> NewOp {
        self.retyped()
    }

    #[inline]
    pub(crate) fn retyped<U>(self) -> NewOp<U> {
        NewOp {
            kind: self.kind,
            operands: self.operands,
            result_types: self.result_types,
            properties: self.properties,
            attributes: self.attributes,
            made_dictionary: self.made_dictionary,
            successors: self.successors,
            regions: self.regions,
            location: self.location,
            needs_inference: self.needs_inference,
            needs_regions: self.needs_regions,
            class: PhantomData,
        }
    }
}

impl Body {
    /// A description of `op` without its regions, to make a changed copy from.
    pub fn blueprint(&self, op: Op) -> NewOp {
        let data = self.op(op);
        NewOp {
            operands: self.operands(op).into(),
            result_types: self
                .results(op)
                .iter()
                .map(|&result| self.type_of(result))
                .collect(),
            properties: self.properties(op).into(),
            attributes: data.attributes(),
            made_dictionary: None,
            successors: self.successors(op).into(),
            location: Some(data.location),
            ..NewOp::of_kind(data.kind)
        }
    }

    /// As [`blueprint`](Self::blueprint), with fields that can be set [`with`](NewOp::with) their
    /// keys.
    pub fn copy_of<T>(&self, op: &View<T>) -> NewOp<T> {
        self.blueprint(op.id).retyped()
    }
}
