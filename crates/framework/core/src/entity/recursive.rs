//! Types that occur inside themselves.
//!
//! A [`Recursive`] type is stored as it is printed: each definition is spelt out until a name would
//! come up inside itself, and there stands a reference. That form is unique, so equal types still have
//! equal handles, and no walk over children can loop.
//!
//! ```text
//! a = struct<a, ptr<struct<b, ptr<struct<a>>>>>
//! a.unfold(its field) = ptr<struct<b, ptr<struct<a, ptr<struct<b>>>>>>
//! ```

use foldhash::{HashMap, HashSet};

use super::Entity;
use crate::{Recursive, Type};

/// The reference to `entity`, if that is a recursive type with a body.
fn defined_by(entity: Entity) -> Option<Entity> {
    let reference = Entity::from(entity.declared::<dyn Recursive>()?.reference());
    (reference != entity).then_some(reference)
}

/// Fails if `entity` defines a name that is defined again inside it.
pub(super) fn check_defined_once(entity: Entity) -> Result<(), String> {
    let Some(reference) = defined_by(entity) else {
        return Ok(());
    };
    let mut seen = HashSet::default();
    let mut pending = vec![entity];
    while let Some(part) = pending.pop() {
        if part != entity && defined_by(part) == Some(reference) {
            return Err(format!(
                "inside itself, this type is written '{reference}', with no body"
            ));
        }
        part.for_each_child(&mut |child| pending.extend(seen.insert(child).then_some(child)));
    }
    Ok(())
}

struct Unfolding {
    whole: Entity,
    reference: Entity,
    /// The references to the definitions around the current part.
    open: Vec<Entity>,
    /// What parts have become, inside the innermost of those.
    done: HashMap<Entity, Entity>,
}

impl Unfolding {
    fn map(&mut self, part: Entity) -> Result<Entity, String> {
        if let Some(&mapped) = self.done.get(&part) {
            return Ok(mapped);
        }
        let mapped = match defined_by(part) {
            Some(reference) if self.open.contains(&reference) => reference,
            Some(reference) => {
                let outer = std::mem::take(&mut self.done);
                self.open.push(reference);
                let mapped = self.map_children(part)?;
                self.open.pop();
                self.done = outer;
                mapped
            }
            None if part == self.reference && !self.open.contains(&part) => self.map(self.whole)?,
            None => self.map_children(part)?,
        };
        self.done.insert(part, mapped);
        Ok(mapped)
    }

    fn map_children(&mut self, part: Entity) -> Result<Entity, String> {
        let mut error = None;
        let mapped = part.map_children(|child| {
            self.map(child).unwrap_or_else(|reason| {
                error = Some(reason);
                child
            })
        });
        error.map_or(mapped, Err)
    }
}

impl Type {
    /// What `part`, a type in the body of this [`Recursive`] one, is outside it: each reference to
    /// this type becomes the whole type. The error says why something in `part` cannot hold that.
    pub fn unfold(self, part: Type) -> Result<Type, String> {
        let Some(reference) = defined_by(self.into()) else {
            return Ok(part);
        };
        let mut unfolding = Unfolding {
            whole: self.into(),
            reference,
            open: Vec::new(),
            done: HashMap::default(),
        };
        let unfolded = unfolding.map(part.into())?;
        Ok(unfolded.as_type().expect("a type unfolds to a type"))
    }
}
