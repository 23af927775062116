//! Reading an op by its declarative format.

use smallvec::SmallVec;

use super::{Argument, OpParser, ValueUse};
use crate::ir::filled;
use crate::op::info::{
    Arity, Clause, Element, Format, OpInfo, Segments, Types, ValueField, Values,
};
use crate::{Attribute, Block, Diagnostic, NamedAttribute, NewOp, Property, Region, Result, Type};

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
    /// What custom directives have declared for the entry blocks of regions that are still to come.
    arguments: SmallVec<[(u8, Vec<Argument>); 1]>,
    has_run_directive: bool,
}

impl Fields<'_> {
    pub fn set_operands(&mut self, field: u8, values: &[ValueUse]) {
        self.operands.set(field.into(), values);
    }

    pub fn operands(&self, field: u8) -> &[ValueUse] {
        self.operands.get(field.into())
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

    pub fn set_attributes(&mut self, attributes: &[NamedAttribute]) {
        self.op.set_attributes(attributes);
    }

    pub fn take_arguments(&mut self, region: u8) -> Vec<Argument> {
        let position = self
            .arguments
            .iter()
            .position(|(field, _)| *field == region);
        position.map_or_else(Vec::new, |position| self.arguments.remove(position).1)
    }

    pub fn put_arguments(&mut self, region: u8, arguments: Vec<Argument>) {
        self.arguments.push((region, arguments));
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
        if self.op_by_stencil(op)? {
            return Ok(());
        }
        self.op_by_elements(op, format)
    }

    #[inline(never)]
    fn op_by_elements(&mut self, op: &mut NewOp, format: &Format) -> Result {
        let start = self.at;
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
            arguments: SmallVec::new(),
            has_run_directive: false,
        };
        self.elements(format.elements, &mut fields)?;
        self.infer_types(format, &mut fields)?;
        self.assemble(&mut fields)?;

        if !fields.has_run_directive && self.wants_stencil(fields.op.kind, format) {
            let lists = (0..info.operands.len()).map(|field| fields.operands.get(field));
            let names: SmallVec<[ValueUse; 8]> = lists.flatten().copied().collect();
            self.make_stencil(fields.op, start, &names);
        }
        Ok(())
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
                Element::Operands(Values::Field(field)) => self.field_operands(field, fields)?,
                Element::Operands(_) => self.all_operands(fields)?,
                Element::Types(Values::Field(field)) => self.field_types(field, fields)?,
                Element::Types(all) if self.is_at_type() => fields.store_types(all, self.types()?),
                Element::Types(all) => fields.store_types(all, Vec::new()),
                Element::FunctionType(inputs, results) => {
                    let signature = self.function_type()?;
                    fields.store_types(inputs, signature.inputs);
                    fields.store_types(results, signature.results);
                }
                Element::Property(slot) => self.field_property(slot, fields)?,
                Element::Flag(slot) => fields.set_property(slot, Some(Attribute::unit())),
                Element::Regions(field) | Element::UnlabelledRegion(field) => {
                    let arity = info.regions[usize::from(field)].arity;
                    self.repeat(arity, |p| p.is_at("{"), |p| p.field_region(field, fields))?;
                }
                Element::AllRegions => self.all_regions(fields)?,
                Element::AllSuccessors => self.field_successors(0, Arity::Many, fields)?,
                Element::Properties => {
                    let location = self.location();
                    if let Some(properties) = self.optional_properties()? {
                        Self::set_properties(fields.op, properties, location)?;
                    }
                }
                Element::Successors(field) => {
                    let (_, arity) = info.successors[usize::from(field)];
                    self.field_successors(field, arity, fields)?;
                }
                Element::Attributes { keyword } => {
                    let is_there = if keyword {
                        self.eat("attributes")
                    } else {
                        self.is_at("{")
                    };
                    if is_there {
                        fields.op.set_attributes(&self.dictionary()?);
                    }
                }
                Element::Optional {
                    then, otherwise, ..
                } => {
                    let is_there = self.starts(then, info);
                    self.elements(if is_there { then } else { otherwise }, fields)?;
                }
                Element::Clauses(clauses) => self.clauses(clauses, fields)?,
                Element::Custom { parse, .. } => {
                    fields.has_run_directive = true;
                    parse(self, fields)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn field_operands(&mut self, field: u8, fields: &mut Fields) -> Result {
        let arity = fields.info.value_field(field).arity;
        let push = |p: &mut Self| p.value().map(|it| fields.operands.push(field.into(), it));
        self.repeat(arity, |p| p.is_at_value(), push)
    }

    fn all_operands(&mut self, fields: &mut Fields) -> Result {
        let values = self.values()?;
        let count = values.len();
        Fields::share(&mut fields.operands, 0, fields.info.operands, &values)
            .ok_or_else(|| self.op_error(format_args!("cannot take {count} operands")))
    }

    #[inline]
    fn field_types(&mut self, field: u8, fields: &mut Fields) -> Result {
        let arity = fields.info.value_field(field).arity;
        let push = |p: &mut Self| p.ty().map(|ty| fields.types.push(field.into(), ty));
        self.repeat(arity, |p| p.is_at_type(), push)
    }

    #[inline]
    fn field_property(&mut self, slot: u8, fields: &mut Fields) -> Result {
        let field = &fields.info.properties[usize::from(slot)];
        let location = self.location();
        let value = (field.parse)(self)?;
        if !field.constraint.admits(value) {
            let message = format_args!("expected {}, found {value}", field.constraint.tree());
            return Err(Diagnostic::error(location, message));
        }
        fields.set_property(slot, Some(value));
        Ok(())
    }

    fn field_successors(&mut self, field: u8, arity: Arity, fields: &mut Fields) -> Result {
        let push = |p: &mut Self| p.successor().map(|it| fields.successors.push((field, it)));
        self.repeat(arity, |p| p.is_at("^"), push)
    }

    /// Takes one region of a field.
    fn field_region(&mut self, field: u8, fields: &mut Fields) -> Result {
        let info = fields.info;
        let arguments = fields.take_arguments(field);
        let region = if info.terminator.is_some() || info.regions[usize::from(field)].needs_block {
            self.terminated_region(arguments)?
        } else {
            self.region(arguments)?
        };
        fields.regions.push((field, region));
        Ok(())
    }

    /// Takes the regions of all fields, with commas between them.
    fn all_regions(&mut self, fields: &mut Fields) -> Result {
        for (field, declared) in (0..).zip(fields.info.regions) {
            if field > 0 && !self.eat(",") {
                if declared.arity == Arity::One {
                    return Err(self.expected("',' and another region"));
                }
                break;
            }
            let is_next = if field == 0 {
                |p: &Self| p.is_at("{")
            } else {
                |_: &Self| true
            };
            self.repeat(declared.arity, is_next, |p| p.field_region(field, fields))?;
        }
        Ok(())
    }

    /// Takes the clauses of an `oilist`, in any order.
    fn clauses(&mut self, clauses: &[Clause], fields: &mut Fields) -> Result {
        let mut seen = SmallVec::<[&str; 8]>::new();
        while let Some(clause) = clauses.iter().find(|clause| self.is_at(clause.keyword)) {
            if seen.contains(&clause.keyword) {
                return Err(self.error(format_args!("'{}' is given twice", clause.keyword)));
            }
            seen.push(clause.keyword);
            self.elements(clause.elements, fields)?;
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
            Some(Element::Regions(_) | Element::UnlabelledRegion(_) | Element::AllRegions) => {
                self.is_at("{")
            }
            Some(Element::Successors(_) | Element::AllSuccessors) => self.is_at("^"),
            Some(Element::Custom {
                is_next: Some(is_next),
                ..
            }) => is_next(self),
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
                    self.op_error(format_args!("cannot have {} results", types.len()))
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
                    return Err(self.op_error(format_args!(
                        "is written with a type that gives none for '{name}'"
                    )));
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
        for &ty in results.clone().flat_map(|field| types.get(field)) {
            op.result_types.push(ty);
        }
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
