//! What a file defines outside its ops, and the uses of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};

use super::Loan;
use super::expansion::{Expansion, MAX_GAIN, SMALL_GAIN};
use crate::AttributeKind::{AffineMap, IntegerSet};
use crate::entity::Entity;
use crate::ir::ExternalResources;
use crate::{
    Attribute, Diagnostic, Ident, Location, LocationKind, MAX_NESTING, Parser, Resource, Result,
    Type, did_you_mean,
};

/// By how many nodes aliases may make one type or attribute larger than the text of its whole file.
const MAX_EXPANSION: usize = 1 << 22;

/// What a file has defined so far: aliases, distinct attributes and resources.
#[derive(Clone, Default)]
pub(in crate::text) struct Definitions {
    /// By name, with its `#` or `!`; and where each is defined.
    aliases: HashMap<Box<str>, (Entity, usize)>,
    /// On a second reading, all the aliases of the file.
    later_aliases: HashMap<Box<str>, (Entity, usize)>,
    /// Those of a [`Loan`].
    lent_aliases: HashMap<Box<str>, Entity>,
    /// Whether the value of an alias is being read.
    is_defining: bool,
    pub external_resources: ExternalResources,
    /// What is added to the number of each distinct attribute.
    pub first_distinct: u64,
    uses: Arc<Mutex<Uses>>,
}

/// What parsers on any thread record. Only the least offset of each use is kept, and faults are
/// looked for at the end of the file, so the order in which threads arrive makes no difference.
#[derive(Default)]
struct Uses {
    /// By the number in the text and the attribute referred to.
    distinct: HashMap<(u64, Attribute), (Attribute, usize)>,
    forward_locations: HashMap<Location, (Box<str>, usize)>,
    /// By dialect and name.
    resources: HashMap<(Ident, Ident), Resource>,
    /// What looked like an alias in the text of an unregistered dialect, but was not defined above.
    unknown_aliases: HashSet<Box<str>>,
    expansion: Expansion,
}

impl Definitions {
    /// What a file that comes back from `loan` starts with.
    pub fn of_loan(loan: &Loan) -> Self {
        let uses = Uses {
            resources: (loan.resources.iter())
                .map(|(name, resource)| ((resource.dialect(), *name), resource.clone()))
                .collect(),
            ..Uses::default()
        };
        Self {
            lent_aliases: loan.aliases.clone(),
            external_resources: loan.external_resources.clone(),
            uses: Arc::new(Mutex::new(uses)),
            ..Self::default()
        }
    }

    /// At the end of a file in which an unregistered type or attribute uses an alias from further
    /// down: the definitions to read it again with. `first` are those that the first reading
    /// started with.
    pub fn for_second_reading(&self, first: Self) -> Option<Self> {
        let is_needed = self
            .uses()
            .unknown_aliases
            .iter()
            .any(|name| self.aliases.contains_key(name));
        is_needed.then(|| Self {
            later_aliases: self.aliases.clone(),
            ..first
        })
    }

    fn uses(&self) -> MutexGuard<'_, Uses> {
        self.uses.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file's one resource of this dialect and name.
    pub(super) fn resource(&self, dialect: Ident, name: Ident) -> Resource {
        self.uses()
            .resources
            .entry((dialect, name))
            .or_insert_with(|| Resource::declare(dialect, name))
            .clone()
    }

    /// The file's one `distinct[number]<referenced>`, which is used at `offset`.
    pub(super) fn distinct(&self, number: u64, referenced: Attribute, offset: usize) -> Attribute {
        let mut uses = self.uses();
        let number = number.wrapping_add(self.first_distinct);
        let entry = uses.distinct.entry((number, referenced));
        let (attribute, first) = entry.or_insert_with(|| (Attribute::distinct(referenced), offset));
        *first = offset.min(*first);
        *attribute
    }
}

/// The parts that a use of an alias for `entity` stands for.
fn gain_of_alias(entity: Entity) -> usize {
    /// A part of a map is 16 nodes, and each can be lowered to an op.
    const AFFINE_WEIGHT: usize = 128;
    let parts = entity.extent().size as usize;
    match entity {
        Entity::Attribute(map)
            if matches!(&*map.kind(), AffineMap(_) | IntegerSet(_)) && parts > SMALL_GAIN =>
        {
            parts.saturating_mul(AFFINE_WEIGHT)
        }
        // The output, too, names it by an alias wherever it is used.
        _ if super::aliases::alias_stem(entity).is_some() => 0,
        _ => parts,
    }
}

impl<'a> Parser<'a> {
    /// Takes `#name = ...`, `!name = ...` or `{-# ... #-}`, if one comes next.
    pub(in crate::text) fn definition(&mut self) -> Result<bool> {
        match self.peek() {
            b'#' | b'!' => self.alias_definition()?,
            b'{' if self.eat("{-#") => self.file_metadata()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn alias_definition(&mut self) -> Result {
        let start = self.at;
        let name = self.prefixed_name()?;
        if let Some(&(_, first)) = self.definitions.aliases.get(name) {
            let error = self.error_at(start, format_args!("the alias '{name}' is defined twice"));
            return Err(error.note(self.source.location(first), "it is first defined here"));
        }
        if name.contains('.') {
            return Err(self.error_at(
                start,
                "an alias cannot have '.' in its name: such names belong to dialects",
            ));
        }
        self.expect("=")?;
        self.definitions.to_mut().is_defining = true;
        let entity = if name.starts_with('#') {
            self.attribute()?.into()
        } else {
            self.ty()?.into()
        };
        let definitions = self.definitions.to_mut();
        definitions.is_defining = false;
        definitions.aliases.insert(name.into(), (entity, start));
        Ok(())
    }

    /// What the alias `name`, used at `offset`, stands for.
    fn alias(&self, name: &str, offset: usize) -> Result<Entity> {
        let Some(&(entity, _)) = self.definitions.aliases.get(name) else {
            let earlier = self
                .definitions
                .aliases
                .iter()
                .filter(|(_, (_, defined))| *defined < offset);
            let hint = did_you_mean(name, earlier.map(|(other, _)| &**other));
            return Err(self.error_at(
                offset,
                format_args!("the alias '{name}' is not defined above{hint}"),
            ));
        };
        self.use_alias(name, entity, offset)
    }

    /// As [`alias`](Self::alias), in the text of an unregistered dialect, where `name` may mean
    /// something else.
    pub(super) fn alias_in_opaque(&self, name: &str, offset: usize) -> Result<Option<Entity>> {
        let definitions = &self.definitions;
        let entity = match (
            definitions.aliases.get(name),
            definitions.later_aliases.get(name),
        ) {
            (None, Some(_)) if definitions.is_defining => {
                return self.alias(name, offset).map(Some);
            }
            (Some(&(entity, _)), _) | (_, Some(&(entity, _))) => Some(entity),
            (None, None) => definitions.lent_aliases.get(name).copied(),
        };
        if entity.is_none() {
            definitions.uses().unknown_aliases.insert(name.into());
        }
        entity
            .map(|entity| self.use_alias(name, entity, offset))
            .transpose()
    }

    /// Gives `entity` if it is within the limits here.
    fn use_alias(&self, name: &str, entity: Entity, offset: usize) -> Result<Entity> {
        if self.depth + usize::from(entity.extent().depth) > MAX_NESTING {
            let message = format_args!(
                "'{name}' makes this nest deeper than the limit of {MAX_NESTING} levels"
            );
            return Err(self.error_at(offset, message));
        }
        self.gain(offset, gain_of_alias(entity))?;
        Ok(entity)
    }

    /// Counts that the text at `offset` stands for `parts` more than it spells out.
    #[inline]
    pub(in crate::text) fn gain(&self, offset: usize, parts: usize) -> Result {
        if parts <= SMALL_GAIN {
            Ok(())
        } else {
            self.large_gain(offset, parts)
        }
    }

    #[cold]
    fn large_gain(&self, offset: usize, parts: usize) -> Result {
        self.definitions
            .uses()
            .expansion
            .add(offset, parts, self.source.text().len());
        self.check_gains(offset)
    }

    /// Fails if the file has passed the limit on gains by the offset `end`.
    fn check_gains(&self, end: usize) -> Result {
        let excess = self
            .definitions
            .uses()
            .expansion
            .excess(self.source.text().len());
        excess
            .filter(|&offset| offset <= end)
            .map_or(Ok(()), |offset| {
                let message =
                    format_args!("with this, the file expands past the limit of {MAX_GAIN} parts");
                Err(self.error_at(offset, message))
            })
    }

    pub(super) fn type_alias(&self, name: &str, offset: usize) -> Result<Type> {
        match self.alias(name, offset)? {
            Entity::Type(ty) => Ok(ty),
            Entity::Attribute(_) => unreachable!("a name with '!' is defined as a type"),
        }
    }

    pub(super) fn attribute_alias(&self, name: &str, offset: usize) -> Result<Attribute> {
        match self.alias(name, offset)? {
            Entity::Attribute(attribute) => Ok(attribute),
            Entity::Type(_) => unreachable!("a name with '#' is defined as an attribute"),
        }
    }

    /// Runs `parse` for a type or attribute that holds others, within the limits on depth and
    /// expansion.
    #[inline]
    pub(super) fn composite<T: Copy + Into<Entity>>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let start = self.at;
        let parsed = self.nested(parse)?;
        self.check_expansion(parsed.into(), start)?;
        Ok(parsed)
    }

    fn check_expansion(&self, entity: Entity, start: usize) -> Result {
        if entity.extent().size as usize > MAX_EXPANSION + self.source.text().len() {
            let message =
                format_args!("aliases expand this past the limit of {MAX_EXPANSION} parts");
            return Err(self.error_at(start, message));
        }
        Ok(())
    }

    /// The location that the alias `name` stands for, or a placeholder if it is not defined yet.
    pub(super) fn location_alias(&mut self, name: &'a str, offset: usize) -> Result<Location> {
        if let Some(&(entity, _)) = self.definitions.aliases.get(name) {
            return self.aliased_location(name, Some(entity), offset);
        }
        let create = || {
            // No text gives a fusion of nothing, so this cannot be mistaken for a real location.
            let placeholder = LocationKind::Fused(Vec::new(), Some(Attribute::string(name))).into();
            let mut uses = self.definitions.uses();
            let (_, first) = uses
                .forward_locations
                .entry(placeholder)
                .or_insert_with(|| (name.into(), offset));
            *first = offset.min(*first);
            placeholder
        };
        Ok(*self
            .cache
            .forward_locations
            .entry(name)
            .or_insert_with(create))
    }

    fn aliased_location(
        &self,
        name: &str,
        entity: Option<Entity>,
        offset: usize,
    ) -> Result<Location> {
        match entity {
            Some(Entity::Attribute(attribute)) if attribute.is_location() => {
                Ok(Location::from_attribute(attribute))
            }
            Some(_) => {
                Err(self.error_at(offset, format_args!("the alias '{name}' is not a location")))
            }
            None => Err(self.error_at(
                offset,
                format_args!("the location alias '{name}' is never defined"),
            )),
        }
    }

    /// At the end of the file: what each placeholder of `trailing_location` stands for.
    /// It also makes the checks that have to wait for the end.
    pub(in crate::text) fn resolve_forward_locations(
        &mut self,
    ) -> Result<HashMap<Location, Location>> {
        self.check_whole_file()?;
        let uses = self.definitions.uses();
        let mut forward: Vec<_> = uses.forward_locations.iter().collect();
        forward.sort_unstable_by_key(|(_, (_, offset))| *offset);
        let resolve = |(&placeholder, (name, offset)): (&Location, &(Box<str>, usize))| {
            let entity = self
                .definitions
                .aliases
                .get(name)
                .map(|&(entity, _)| entity);
            Ok((placeholder, self.aliased_location(name, entity, *offset)?))
        };
        forward.into_iter().map(resolve).collect()
    }

    /// The checks of what several threads have read.
    pub(super) fn check_whole_file(&self) -> Result {
        self.check_gains(usize::MAX)?;
        self.check_distinct_attributes()
    }

    /// Fails if one number was given to distinct attributes that refer to different things.
    fn check_distinct_attributes(&self) -> Result {
        let uses = self.definitions.uses();
        let mut all: Vec<_> = uses
            .distinct
            .iter()
            .map(|(&(number, _), &(_, offset))| (number, offset))
            .collect();
        all.sort_unstable();
        let clashes = all
            .array_windows()
            .filter(|[first, second]| first.0 == second.0);
        let Some(&[(number, first), (_, second)]) = clashes.min_by_key(|[_, second]| second.1)
        else {
            return Ok(());
        };
        let message = format_args!("'distinct[{number}]' already refers to another attribute");
        let error = Diagnostic::error(self.source.location(second), message);
        Err(error.note(self.source.location(first), "it is first used here"))
    }
}
