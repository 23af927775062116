//! What a caller needs to know of a bufferized function.
//!
//! Each tensor that a function returns is either the whole buffer of one of its arguments, or a new
//! buffer that nothing else refers to. Whatever else it would return is copied.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_bufferization::{ACCESS, BUFFER_LAYOUT, WRITABLE, any_layout, plain_buffer};

use super::{Layout, OneShotBufferize};
use crate::functions::{argument_attribute, entry};

pub type Boundaries = HashMap<Ident, Boundary>;

#[derive(Clone, PartialEq)]
pub struct Boundary {
    pub arguments: Vec<Argument>,
    /// For each result, the argument whose buffer it is.
    pub same_as: Vec<Option<usize>>,
    /// The type of each result, where it is a new buffer or no tensor.
    new_types: Vec<Type>,
    pub returns_only_new: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Argument {
    pub ty: Type,
    /// Whether the function is allowed to write to it.
    pub is_writable: bool,
    pub reads: bool,
    pub writes: bool,
    pub exposes: bool,
}

impl Boundary {
    /// That of a declaration. For a function with code it is a first guess, which planning corrects:
    /// it reads its arguments, writes none, and returns new buffers.
    pub fn new(options: &OneShotBufferize, signature: &FunctionType, body: &Body) -> Self {
        let is_protected =
            options.protect_public_functions && body.visibility(body.root()) == Visibility::Public;
        let is_declaration = entry(body).is_none();
        let argument = |(position, &ty): (usize, &Type)| {
            let attribute = |name| argument_attribute(body, position, name);
            let is_writable =
                !is_protected && attribute(WRITABLE).and_then(Attribute::as_bool) != Some(false);
            let access = attribute(ACCESS)
                .and_then(Attribute::as_str)
                .unwrap_or("read-write");
            let buffer = match (ty.as_tensor(), attribute(BUFFER_LAYOUT)) {
                _ if !ty.is_tensor() => ty,
                (Some(tensor), layout @ Some(_)) => MemRefType {
                    layout,
                    ..MemRefType::new(&tensor.shape[..], tensor.element)
                }
                .into(),
                _ if options.boundary_layout == Layout::Identity => plain_buffer(ty, None),
                _ => any_layout(ty, None),
            };
            Argument {
                ty: buffer,
                is_writable,
                reads: !is_declaration || access.starts_with("read"),
                writes: is_declaration && is_writable && access.ends_with("write"),
                exposes: false,
            }
        };
        let new_type = |&ty: &Type| match options.boundary_layout {
            _ if !ty.is_tensor() => ty,
            Layout::FullyDynamic => any_layout(ty, None),
            _ => plain_buffer(ty, None),
        };
        Self {
            arguments: signature.inputs.iter().enumerate().map(argument).collect(),
            same_as: vec![None; signature.results.len()],
            new_types: signature.results.iter().map(new_type).collect(),
            returns_only_new: is_protected,
        }
    }

    pub fn input_types(&self) -> Vec<Type> {
        self.arguments.iter().map(|argument| argument.ty).collect()
    }

    pub fn result_type(&self, number: usize) -> Type {
        self.same_as[number].map_or(self.new_types[number], |position| {
            self.arguments[position].ty
        })
    }

    pub fn result_types(&self) -> Vec<Type> {
        (0..self.same_as.len())
            .map(|number| self.result_type(number))
            .collect()
    }
}
