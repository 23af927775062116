//! Checking the arguments of `custom<D>(...)`.

use crate::compile::Compiler;
use crate::syntax::Values;
use crate::{Argument, Error, Field, Part, Result, Role};

impl Compiler<'_> {
    /// Notes what a directive reads, and refuses what it cannot be given.
    pub(crate) fn take_arguments(&mut self, arguments: &[Argument]) -> Result<()> {
        let fields = &self.op.fields;
        // First, since the same directive may go on to read the region.
        for &argument in arguments {
            if let Argument::EntryArguments(region) = argument {
                self.declare_arguments(&fields[region])?;
            }
        }

        for &argument in arguments {
            match argument {
                Argument::Own(Part { field, is_type }) if is_type => {
                    self.types(Values::Field(&fields[field]))?;
                }
                Argument::Own(part) => self.show(&fields[part.field])?,
                Argument::Reference(part) => self.require_given(part)?,
                Argument::Attributes => self.count_dictionary(),
                Argument::EntryArguments(_) => {}
            }
        }
        Ok(())
    }

    fn declare_arguments(&mut self, region: &Field) -> Result<()> {
        if self.is_shown(region) {
            let name = &region.name;
            let message = format!("`arguments(${name})` must come before `${name}`");
            return Err(Error::new(message));
        }
        self.declared_arguments.push(region.index);
        Ok(())
    }

    fn require_given(&self, part: Part) -> Result<()> {
        let field = &self.op.fields[part.field];
        let is_given = if part.is_type {
            self.typed.contains(&field.index)
        } else {
            matches!(field.role, Role::Operand | Role::Property) && self.is_shown(field)
        };
        if !is_given {
            return Err(Error::new(
                "`ref` takes an operand, a type or a property that the format has already given",
            ));
        }
        Ok(())
    }
}
