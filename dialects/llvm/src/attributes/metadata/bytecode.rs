//! The records that MLIR's bytecode has an encoding for: a code, and then each field by its class.

use laminir::bytecode::{Encoding, EntityReader, EntityWriter, ReadError};
use laminir::prelude::*;

use super::debug::*;
use super::dwarf::{self, Names};
use super::loops::LoopAnnotation;
use super::node::Node;
use super::schema::{Class, Field, Schema};
use crate::LlvmDialect;

/// By their codes.
const RECORDS: [Class; 19] = [
    DiBasicType::CLASS,
    DiCompileUnit::CLASS,
    DiCompositeType::CLASS,
    DiDerivedType::CLASS,
    Class::Operation,
    DiExpression::CLASS,
    DiFile::CLASS,
    DiGlobalVariable::CLASS,
    DiGlobalVariableExpression::CLASS,
    DiImportedEntity::CLASS,
    DiLabel::CLASS,
    DiLexicalBlock::CLASS,
    DiLexicalBlockFile::CLASS,
    DiLocalVariable::CLASS,
    DiNamespace::CLASS,
    DiSubprogram::CLASS,
    DiSubrange::CLASS,
    DiSubroutineType::CLASS,
    LoopAnnotation::CLASS,
];

/// The encoding has no place for this field, so a record that has it is stored as text.
const NOT_ENCODED: &str = "splitDebugFilename";

impl Encoding for LlvmDialect {
    fn write_attribute(&self, attribute: Attribute, writer: &mut EntityWriter) -> Option<()> {
        let node = Node::of(attribute)?;
        let is_it = |class: &Class| matches!(class, Class::Record(it) if it().admits(attribute));
        let code = RECORDS.iter().position(is_it)?;
        // The operations of an expression would each need an entry, and are no attributes here.
        require(node.get(NOT_ENCODED).is_none() && node.name() != "di_expression")?;

        writer.number(code as u64);
        for (field, &value) in node.schema.fields.iter().zip(&node.values) {
            write_field(field, value, writer)?;
        }
        Some(())
    }

    fn read_attribute(&self, reader: &mut EntityReader) -> Result<Attribute, ReadError> {
        let code = reader.number()?;
        match usize::try_from(code).ok().and_then(|it| RECORDS.get(it)) {
            Some(Class::Record(schema)) => read_record(schema(), reader),
            Some(_) => read_operation(reader),
            None => Err(reader.error(format_args!("no attribute of 'llvm' has the code {code}"))),
        }
    }
}

fn write_field(field: &Field, value: Option<Attribute>, writer: &mut EntityWriter) -> Option<()> {
    let number = value.and_then(i64::decode).unwrap_or(0) as u64;
    let word = value.and_then(Attribute::as_str);
    match field.class {
        _ if field.name == NOT_ENCODED => {}
        Class::Unsigned(_) | Class::Bits(_) => writer.number(number),
        // The lowest bit says whether it is there.
        Class::Count => writer.number(number.checked_mul(2)? | u64::from(value.is_some())),
        Class::Truth => writer.flag(value == Some(Attribute::bool(true))),
        Class::Dwarf(names) => writer.number(word.map_or(Some(0), |it| names.number(it))?),
        Class::Choice(words) => {
            let position = words.iter().position(|&known| Some(known) == word);
            writer.number(position.unwrap_or(0) as u64);
        }
        Class::List(_) => {
            let items = value.and_then(Attribute::as_array);
            writer.flag(items.is_some());
            if let Some(items) = items {
                writer.list(items, |writer, item| writer.optional_attribute(Some(item)));
            }
        }
        Class::Text if field.is_required => writer.string(value?.as_bytes()?),
        _ if field.is_required => writer.attribute(value?),
        _ => writer.optional_attribute(value),
    }
    Some(())
}

fn read_record(schema: &'static Schema, reader: &mut EntityReader) -> Result<Attribute, ReadError> {
    let mut values = Vec::new();
    for field in schema.fields {
        values.push(read_field(field, reader)?);
    }
    let record = schema.of_values(values);
    record.map_err(|problem| reader.error(format_args!("in a #{}, {problem}", schema.info.name)))
}

fn read_field(field: &Field, reader: &mut EntityReader) -> Result<Option<Attribute>, ReadError> {
    let value = match field.class {
        _ if field.name == NOT_ENCODED => return Ok(None),
        Class::List(_) if !reader.flag()? => return Ok(None),
        Class::Count => match reader.number()? {
            flagged if flagged & 1 == 0 => return Ok(None),
            flagged => i64::encode((flagged >> 1) as i64),
        },
        Class::Unsigned(_) | Class::Bits(_) => i64::encode(reader.number()? as i64),
        Class::Truth => Attribute::bool(reader.flag()?),
        Class::Dwarf(names) => match reader.number()? {
            0 => return Ok(None),
            number => keyword(names, number, reader)?,
        },
        Class::Choice(words) => {
            let position = usize::try_from(reader.number()?).ok();
            let word = position.and_then(|position| words.get(position));
            let unknown = || reader.error(format_args!("this is no '{}'", field.name));
            Attribute::string(*word.ok_or_else(unknown)?)
        }
        Class::List(_) => Attribute::array(reader.list(|reader| {
            let item = reader.optional_attribute()?;
            item.ok_or_else(|| reader.error("an item of a list is missing"))
        })?),
        Class::Text if field.is_required => Attribute::string(reader.string()?),
        _ if field.is_required => reader.attribute()?,
        _ => return reader.optional_attribute(),
    };
    Ok(Some(value))
}

fn keyword(names: Names, number: u64, reader: &EntityReader) -> Result<Attribute, ReadError> {
    let unknown = || reader.error(format_args!("no {}... is {number}", names.prefix));
    Ok(Attribute::string(names.name(number).ok_or_else(unknown)?))
}

/// Reads a [`Class::Operation`].
fn read_operation(reader: &mut EntityReader) -> Result<Attribute, ReadError> {
    let name = keyword(dwarf::OPERATIONS, reader.number()?, reader)?;
    let arguments = if reader.flag()? {
        reader.list(EntityReader::number)?
    } else {
        Vec::new()
    };
    let mut parts = vec![name];
    for (position, number) in arguments.into_iter().enumerate() {
        let is_encoding = position == 1 && name.as_str() == Some("DW_OP_LLVM_convert");
        let encoding = dwarf::ENCODINGS.name(number).filter(|_| is_encoding);
        parts.push(encoding.map_or_else(|| i64::encode(number as i64), Attribute::string));
    }
    Ok(Attribute::array(parts))
}
