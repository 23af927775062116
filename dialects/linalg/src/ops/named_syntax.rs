//! The one parser and printer of all the named ops.
//!
//! ```mlir
//! %r = linalg.matmul indexing_maps = [...] {attributes} ins(%a, %b : !A, !B) outs(%c : !C) -> !C
//! ```

use laminir::prelude::*;

use super::definition::{has_implied_body, implied_body};
use super::syntax::*;
use super::{MatmulOp, Named};
use crate::Structure;

/// MLIR caches the maps of most named ops in this attribute, so its generic form shows it. The parser
/// adds it to match, and nothing reads it.
pub const CACHED_MAPS: &str = "linalg.memoized_indexing_maps";

pub struct NamedSyntax;

impl NamedSyntax {
    pub fn parse(p: &mut OpParser) -> Result<NewOp> {
        let named = Named::of(p.op_kind()).expect("it is a named op");
        let can_choose_maps = MatmulOp::includes(named.kind);
        let chosen_maps = if can_choose_maps {
            parse_maps(p)?
        } else {
            None
        };
        let Operands {
            mut attributes,
            inputs,
            inits,
        } = Operands::parse(p)?;
        attributes.extend(p.attributes()?);
        let result_types = p.optional_arrow_types()?;

        let mut new = named
            .new_op(&inputs, &inits, &result_types)
            .with_attributes(&attributes);
        let maps = if can_choose_maps {
            let usual = || named.usual_maps().as_deref().map(maps_attribute);
            let maps = chosen_maps.or(new.property("indexing_maps")).or_else(usual);
            maps.map(|maps| ("indexing_maps".into(), maps))
        } else if named.nest.is_some() {
            let steps = ["strides", "dilations"].map(|name| new.property(name)?.as_dense());
            let outline = named.outline(&inputs, &inits, steps, p.body());
            outline.map(|outline| (CACHED_MAPS.into(), maps_attribute(&outline.maps)))
        } else {
            None
        };
        new = new.with_attributes(maps.as_slice());

        let (types, term) =
            implied_body(&new, named.payload, p.body()).map_err(|message| p.op_error(message))?;
        Ok(new.with_regions([term.implied_region(p, &types)]))
    }

    pub fn print(p: &mut OpPrinter, op: Op) -> Option<()> {
        let body = p.body();
        let named = Named::of(body.kind(op))?;
        require(has_implied_body(op, named.payload, body))?;
        if let Some(cached) = body.attribute(op, CACHED_MAPS) {
            require(cached == maps_attribute(&Structure::of(op, body)?.maps))?;
        }
        let (inputs, inits) = body
            .operands(op)
            .split_at_checked(named.payload.input_count())?;
        if MatmulOp::includes(named.kind) {
            print_maps(p, op, named.usual_maps().as_deref());
            print_attributes(p, " ", op, &[CACHED_MAPS, "indexing_maps"]);
        } else {
            print_attributes(p, " ", op, &[CACHED_MAPS]);
        }
        print_operands(p, inputs, inits);
        print_results(p, op);
        Some(())
    }
}
