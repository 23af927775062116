//! Edits of existing IR. The framework panics where an edit would break its tables, so each of these
//! first checks that it cannot.

use laminir::{Attribute, Block, Body, Mapping, Op, Rewriter, Value};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::insertion::{self, Point};
use super::{Field, OpHandle, Part, PyValue};
use crate::entities::convert;

pub fn refuse<T>(problem: impl Into<String>) -> PyResult<T> {
    Err(PyValueError::new_err(problem.into()))
}

pub fn is_inside(body: &Body, inner: Op, outer: Op) -> bool {
    body.ancestors(inner).any(|op| op == outer)
}

/// Fails if a value of `values` has a user that does not pass `goes_too`.
pub fn require_unused(
    body: &Body,
    values: impl IntoIterator<Item = Value>,
    goes_too: impl Fn(Op) -> bool,
) -> PyResult<()> {
    let mut users = values.into_iter().flat_map(|value| body.users(value));
    match users.find(|&user| !goes_too(user)) {
        Some(user) => refuse(format!(
            "this cannot be erased: a '{}' still uses it",
            body.kind(user)
        )),
        None => Ok(()),
    }
}

fn require_removable(body: &Body, op: Op) -> PyResult<()> {
    if op == body.root() {
        return refuse("the outermost op cannot be erased or moved");
    }
    require_unused(body, body.values_in(op), |user| is_inside(body, user, op))
}

pub fn erase(op: &Part<Op>) -> PyResult<()> {
    op.edit(|rw, op| {
        require_removable(rw, op)?;
        require_unused(rw, rw.results(op).iter().copied(), |user| {
            is_inside(rw, user, op)
        })?;
        rw.erase(op);
        Ok(())
    })
}

/// `replacement` is a value, an op for its results, or a list of those.
pub fn replace(op: &Part<Op>, replacement: &Bound<PyAny>) -> PyResult<()> {
    let items = match convert::is_list(replacement) {
        true => replacement.extract()?,
        false => vec![replacement.clone()],
    };
    let mut given = Vec::new();
    for item in items {
        match item.cast::<OpHandle>() {
            Ok(new) => given.extend(new.get().result_parts()?),
            Err(_) => given.push(PyValue::read(&item)?),
        }
    }

    let place = &op.place;
    op.edit(|rw, op| {
        let values = given.iter().map(|it| it.within(place, rw));
        let values = values.collect::<PyResult<Vec<_>>>()?;
        let count = rw.results(op).len();
        if values.len() != count {
            let kind = rw.kind(op);
            return refuse(format!(
                "'{kind}' has {count} results, but is replaced by {}",
                values.len()
            ));
        }
        require_removable(rw, op)?;
        if values
            .iter()
            .any(|&it| rw.defining_op(it) == Some(op) || rw.is_defined_inside(it, op))
        {
            return refuse("an op cannot be replaced by a value that goes with it");
        }
        rw.replace(op, values);
        Ok(())
    })
}

/// How many levels of regions `op` has.
pub fn height(body: &Body, op: Op) -> usize {
    let outside = body.ancestors(op).count();
    let below = |inner: Op| {
        let nested = body.nested(inner).map_or(0, |it| height(it, it.root()));
        body.ancestors(inner).count() - outside + nested.max(1)
    };
    let with_regions = |&it: &Op| !body.regions(it).is_empty() || body.nested(it).is_some();
    body.walk(op)
        .filter(with_regions)
        .map(below)
        .max()
        .unwrap_or(0)
}

/// The op around `point`.
fn owner_at(point: &Part<Point>) -> PyResult<Op> {
    point.place.edit(|rw| {
        let block = rw.resolve(point.id.resolve(rw)?).0;
        Ok(rw
            .block_owner(block)
            .expect("Python makes no block outside an op"))
    })
}

pub fn move_op(op: &Part<Op>, to: &Part<Point>) -> PyResult<()> {
    if op.place != to.place {
        return refuse("an op moves only within its function: clone it to take it elsewhere");
    }
    let owner = owner_at(to)?;
    op.place.require_room(owner, op.read(height)?)?;
    op.edit(|rw, op| {
        let at = to.id.resolve(rw)?;
        let (block, next) = rw.resolve(at);
        if is_inside(rw, owner, op) {
            return refuse("an op cannot move into itself");
        }
        if !rw.successors(op).is_empty() && rw.region_of(block) != rw.parent_region(op) {
            return refuse("an op that branches must stay in its region");
        }
        if next != Some(op) {
            rw.move_op(op, at);
        }
        Ok(())
    })
}

/// An op on its way from one body to another, which may not be borrowed at once.
struct Parcel {
    body: Body,
    op: Op,
    /// What the op uses from outside, and what stands for that here.
    inputs: Vec<(Value, Value)>,
}

impl Parcel {
    fn pack(source: &Body, op: Op) -> PyResult<Self> {
        if !source.successors(op).is_empty() {
            return refuse("an op that branches cannot be cloned on its own");
        }
        let (mut body, block) = Body::module(source.context());
        let mut mapping = Mapping::default();
        let mut inputs = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for &value in source.walk(op).flat_map(|inner| source.operands(inner)) {
            let is_own =
                source.defining_op(value) == Some(op) || source.is_defined_inside(value, op);
            if !is_own && seen.insert(value) {
                let stand_in = body.add_argument(block, source.type_of(value), Default::default());
                mapping.insert(value, stand_in);
                inputs.push((value, stand_in));
            }
        }
        let op = match op == source.root() {
            true => body.adopt(source.clone()),
            false => body.clone_op(Some(source), op, &mut mapping),
        };
        Ok(Self { body, op, inputs })
    }
}

/// Copies `op` to the insertion point. `mapping` says what stands for the values that it uses, and
/// learns the copies of its results.
pub fn clone<'py>(
    py: Python<'py>,
    op: &OpHandle,
    mapping: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let point = insertion::current()?;
    point
        .place
        .require_room(owner_at(&point)?, op.0.read(height)?)?;
    let parcel = op.0.read(Parcel::pack)??;
    let mut substitutes = Vec::new();
    for &(value, stand_in) in &parcel.inputs {
        let original = op.0.place.part(value);
        let mapped = mapping.get_item(PyValue(original.clone()))?;
        let mapped = mapped.map(|it| PyValue::read(&it)).transpose()?;
        substitutes.push((stand_in, mapped.unwrap_or(original)));
    }

    let place = &point.place;
    let copy = place.edit(|rw| {
        let mut values = Mapping::default();
        for (stand_in, substitute) in &substitutes {
            values.insert(*stand_in, substitute.within(place, rw)?);
        }
        let at = point.id.resolve(rw)?;
        Ok(rw.at(at, |rw| {
            rw.clone_op(Some(&parcel.body), parcel.op, &mut values)
        }))
    })?;

    let copy = OpHandle(place.part(copy));
    for (old, new) in op.result_parts()?.into_iter().zip(copy.result_parts()?) {
        mapping.set_item(PyValue(old), PyValue(new))?;
    }
    OpHandle::wrap(py, copy.0, parcel.body.kind(parcel.op))
}

/// Gives the operand `field` of `op` the values `items`.
pub fn set_operands(op: &Part<Op>, field: &Field, items: &[Bound<PyAny>]) -> PyResult<()> {
    let given = items
        .iter()
        .map(PyValue::read)
        .collect::<PyResult<Vec<_>>>()?;
    let place = &op.place;
    op.edit(|rw, op| {
        let values = given.iter().map(|it| it.within(place, rw));
        let values = values.collect::<PyResult<Vec<_>>>()?;
        field.range(rw, op)?;
        let mut changed = rw.blueprint(op);
        changed.set_operand_field(field.index, &values);
        rw.update(op, changed);
        Ok(())
    })
}

/// Sets the property or attribute `name`, or with `None` removes it.
pub fn set_attribute(op: &Part<Op>, name: &str, value: Option<Attribute>) -> PyResult<()> {
    let key = convert::name(name)?;
    op.edit(|rw, op| {
        let changed = match value {
            Some(value) => rw.blueprint(op).with_attributes(&[(key, value)]),
            None => rw.blueprint(op).without_attribute(name),
        };
        rw.update(op, changed);
        Ok(())
    })
}

pub fn erase_block(rw: &mut Rewriter, block: Block) -> PyResult<()> {
    let is_in_block = |user| rw.ancestors(user).any(|op| rw.block_of(op) == Some(block));
    let results = rw
        .ops(block)
        .flat_map(|op| rw.values_in(op).chain(rw.results(op).to_vec()));
    require_unused(
        rw,
        rw.arguments(block).iter().copied().chain(results),
        is_in_block,
    )?;
    if rw.block_uses(block).any(|edge| !is_in_block(edge.op)) {
        return refuse("this block cannot be erased: an op still branches to it");
    }
    rw.erase_blocks(&[block]);
    Ok(())
}
