//! Reading an op by its declarative format.

use smallvec::SmallVec;

use super::{OpParser, ValueUse};
use crate::ir::filled;
use crate::op::info::{Arity, OpInfo, Segments, Types, ValueField};
use crate::text::format::{Element, Format, Values};
use crate::{Attribute, Block, Diagnostic, NewOp, Property, Region, Result, Type};

/// Lists that are filled in any order, in one buffer.
struct Lists<T> {
    items: SmallVec<[T; 8]>,
    spans: SmallVec<[(u32, u32); 8]>,
}

impl<T: Copy> Lists<T> {
    #[inline]
    fn new(count: usize) -> Self {
        Self {
            items: SmallVec::new(),
            spans: filled((0, 0), count),
        }
    }

    #[inline]
    fn get(&self, list: usize) -> &[T] {
        let (start, end) = self.spans[list];
        &self.items[start as usize..end as usize]
    }

    /// Adds to a list that is empty, or was the last to be added to.
    #[inline]
    fn push(&mut self, list: usize, item: T) {
        let (start, end) = &mut self.spans[list];
        if start == end {
            *start = self.items.len() as u32;
        }
        self.items.push(item);
        *end = self.items.len() as u32;
    }

    fn set(&mut self, list: usize, items: &[T]) {
        self.spans[list] = (0, 0);
        items.iter().for_each(|&item| self.push(list, item));
    }
}

/// The fields of an op, as far as its format has been read. Custom directives store what they read
/// here.
#[doc(hidden)]
pub struct Fields<'a> {
    info: &'static OpInfo,
    op: &'a mut NewOp,
    operands: Lists<ValueUse>,
    types: Lists<Type>,
    /// The types of all operands, or of all results, where the format gives them in one list.
    operand_types: Option<Vec<Type>>,
    result_types: Option<Vec<Type>>,
    /// With the number of their field.
    regions: Vec<(u8, Region)>,
    successors: Vec<(u8, Block)>,
}

impl Fields<'_> {
    pub fn set_operands(&mut self, field: u8, values: &[ValueUse]) {
        self.operands.set(field.into(), values);
    }

    pub fn set_types(&mut self, field: u8, types: &[Type]) {
        self.types.set(field.into(), types);
    }

    pub fn types(&self, field: u8) -> &[Type] {
        self.types.get(field.into())
    }

    pub fn set_property(&mut self, slot: u8, value: Option<Attribute>) {
        self.op.properties[usize::from(slot)] = value;
    }

    pub fn property(&self, slot: u8) -> Option<Attribute> {
        self.op.properties[usize::from(slot)]
    }

    pub fn set_regions(&mut self, field: u8, regions: &[Region]) {
        self.regions
            .extend(regions.iter().map(|&region| (field, region)));
    }

    pub fn set_successors(&mut self, field: u8, blocks: &[Block]) {
        self.successors
            .extend(blocks.iter().map(|&block| (field, block)));
    }

    fn store_types(&mut self, values: Values, types: Vec<Type>) {
        match values {
            Values::Field(field) => self.set_types(field, &types),
            Values::AllOperands => self.operand_types = Some(types),
            Values::AllResults => self.result_types = Some(types),
        }
    }

    /// Shares out `items` over `fields`, whose variadic members get equal parts.
    fn share<T: Copy>(
        lists: &mut Lists<T>,
        first: usize,
        fields: &'static [ValueField],
        items: &[T],
    ) -> Option<()> {
        let segments = Segments::new(fields, items.len(), None)?;
        (0..fields.len()).for_each(|field| lists.set(first + field, &items[segments.range(field)]));
        Some(())
    }
}

impl OpParser<'_> {
    pub(super) fn formatted_op(&mut self, op: &mut NewOp, format: &Format) -> Result {
        let info = op.kind.0;
        let mut fields = Fields {
            info,
            op,
            operands: Lists::new(info.operands.len()),
            types: Lists::new(info.operands.len() + info.results.len()),
            operand_types: None,
            result_types: None,
            regions: Vec::new(),
            successors: Vec::new(),
        };
        self.elements(format.elements, &mut fields)?;
        self.infer_types(format, &mut fields)?;
        self.assemble(&mut fields)
    }

    fn op_error(&self, fields: &Fields, message: std::fmt::Arguments) -> Diagnostic {
        Diagnostic::error(
            self.source.location(self.op_start),
            format_args!("'{}' op {message}", fields.info.name),
        )
    }

    /// Calls `item` for each item of a field of this arity.
    #[inline]
    fn repeat(
        &mut self,
        arity: Arity,
        is_next: fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        if arity == Arity::One || is_next(self) {
            item(self)?;
            while arity == Arity::Many && self.eat(",") {
                item(self)?;
            }
        }
        Ok(())
    }

    fn elements(&mut self, elements: &[Element], fields: &mut Fields) -> Result {
        let info = fields.info;
        for element in elements {
            match *element {
                Element::Token(token, _) => self.expect(token)?,
                Element::Space | Element::Newline => {}
                Element::Operands(Values::Field(field)) => {
                    let arity = info.value_field(field).arity;
                    self.repeat(
                        arity,
                        |p| p.is_at_value(),
                        |p| p.value().map(|v| fields.operands.push(field.into(), v)),
                    )?;
                }
                Element::Operands(_) => {
                    let values = self.values()?;
                    Fields::share(&mut fields.operands, 0, info.operands, &values).ok_or_else(
                        || {
                            self.op_error(
                                fields,
                                format_args!("cannot take {} operands", values.len()),
                            )
                        },
                    )?;
                }
                Element::Types(Values::Field(field)) => {
                    let arity = info.value_field(field).arity;
                    self.repeat(
                        arity,
                        |p| p.is_at_type(),
                        |p| p.ty().map(|ty| fields.types.push(field.into(), ty)),
                    )?;
                }
                Element::Types(all) => fields.store_types(
                    all,
                    if self.is_at_type() {
                        self.types()?
                    } else {
                        Vec::new()
                    },
                ),
                Element::FunctionType(inputs, results) => {
                    let signature = self.function_type()?;
                    fields.store_types(inputs, signature.inputs);
                    fields.store_types(results, signature.results);
                }
                Element::Property(slot) => {
                    let field = &info.properties[usize::from(slot)];
                    let location = self.location();
                    let value = (field.parse)(self)?;
                    if !(field.admits)(value) {
                        return Err(Diagnostic::error(
                            location,
                            format_args!("expected {}, found {value}", (field.describe)()),
                        ));
                    }
                    fields.set_property(slot, Some(value));
                }
                Element::Flag(slot) => fields.set_property(slot, Some(Attribute::unit())),
                Element::Regions(field) => {
                    let declared = &info.regions[usize::from(field)];
                    let is_implied = info.terminator.is_some() || declared.needs_block;
                    self.repeat(
                        declared.arity,
                        |p| p.is_at("{"),
                        |p| {
                            let region = if is_implied {
                                p.terminated_region(Vec::new())
                            } else {
                                p.region(Vec::new())
                            };
                            region.map(|region| fields.regions.push((field, region)))
                        },
                    )?;
                }
                Element::Successors(field) => {
                    let (_, arity) = info.successors[usize::from(field)];
                    self.repeat(
                        arity,
                        |p| p.is_at("^"),
                        |p| {
                            p.successor()
                                .map(|block| fields.successors.push((field, block)))
                        },
                    )?;
                }
                Element::Attributes { keyword } => {
                    if if keyword {
                        self.eat("attributes")
                    } else {
                        self.is_at("{")
                    } {
                        fields.op.set_attributes(&self.dictionary()?);
                    }
                }
                Element::Optional {
                    then, otherwise, ..
                } => {
                    let is_there = self.starts(then, info);
                    self.elements(if is_there { then } else { otherwise }, fields)?;
                }
                Element::Custom { parse, .. } => parse(self, fields)?,
            }
        }
        Ok(())
    }

    /// Whether the next token is the first of an optional group.
    #[inline]
    fn starts(&mut self, group: &[Element], info: &OpInfo) -> bool {
        match group
            .iter()
            .find(|element| !matches!(element, Element::Space | Element::Newline))
        {
            Some(Element::Token(token, _)) => self.is_at(token),
            Some(Element::Operands(_)) => self.is_at_operand(),
            Some(Element::Types(_)) => self.is_at_type(),
            Some(Element::Property(slot)) => (info.properties[usize::from(*slot)].is_next)(self),
            Some(Element::Regions(_)) => self.is_at("{"),
            Some(Element::Successors(_)) => self.is_at("^"),
            _ => false,
        }
    }

    fn infer_types(&self, format: &Format, fields: &mut Fields) -> Result {
        let info = fields.info;
        if let Some(types) = fields.operand_types.take() {
            self.expect_type_count(&fields.operands.items, types.len())?;
            let mut rest = &types[..];
            for field in 0..info.operands.len() {
                fields.types.set(
                    field,
                    rest.split_off(..fields.operands.get(field).len())
                        .unwrap_or_default(),
                );
            }
        }
        if let Some(types) = fields.result_types.take() {
            Fields::share(&mut fields.types, info.operands.len(), info.results, &types)
                .ok_or_else(|| {
                    self.op_error(fields, format_args!("cannot have {} results", types.len()))
                })?;
        }
        for step in format.steps {
            let target = usize::from(step.target);
            let count = if target < info.operands.len() {
                fields.operands.get(target).len()
            } else {
                1
            };
            match step.apply(info, &fields.op.properties, |source| {
                fields.types(source).first().copied()
            }) {
                Types::Each(ty) => (0..count).for_each(|_| fields.types.push(target, ty)),
                Types::List(types) => fields.types.set(target, &types),
                Types::Unknown if count == 0 => {}
                Types::Unknown => {
                    let name = info.value_field(step.target).name;
                    return Err(self.op_error(
                        fields,
                        format_args!("is written with a type that gives none for '{name}'"),
                    ));
                }
            }
        }
        Ok(())
    }

    fn assemble(&mut self, fields: &mut Fields) -> Result {
        let Fields {
            info,
            op,
            operands,
            types,
            regions,
            successors,
            ..
        } = fields;
        for field in 0..info.operands.len() {
            let values = operands.get(field);
            let types = types.get(field);
            self.expect_type_count(values, types.len())?;
            for (&value, &ty) in values.iter().zip(types) {
                op.operands.push(self.resolve(value, ty)?);
            }
        }
        let results = info.operands.len()..types.spans.len();
        results
            .clone()
            .flat_map(|field| types.get(field))
            .for_each(|&ty| op.result_types.push(ty));
        op.needs_inference = info.infer.is_some() && op.result_types.is_empty();
        for (slot, range) in [
            (info.operand_segments, 0..results.start),
            (info.result_segments, results),
        ] {
            if let Some(slot) = slot {
                let sizes: SmallVec<[i32; 8]> =
                    range.map(|field| types.get(field).len() as i32).collect();
                op.properties[usize::from(slot)] = Some(<[i32]>::encode(&sizes));
            }
        }
        for (index, declared) in info.regions.iter().enumerate() {
            let before = op.regions.len();
            op.regions.extend(
                regions
                    .iter()
                    .filter(|(field, _)| usize::from(*field) == index)
                    .map(|&(_, region)| region),
            );
            if op.regions.len() == before && declared.arity == Arity::One {
                op.regions.push(self.body.create_region());
            }
        }
        if !successors.is_empty() {
            successors.sort_by_key(|&(field, _)| field);
            op.successors
                .extend(successors.iter().map(|&(_, block)| block));
        }
        Ok(())
    }
}
