//! The names that a printed module gives to maps, sets, locations and the like.

use std::io;

use foldhash::{HashMap, HashSet};

use super::Loan;
use super::resources::write_file_metadata;
use crate::entity::Entity;
use crate::ir::ExternalResources;
use crate::text::holes::Visit;
use crate::types::LONGEST_INLINE_TUPLE;
use crate::{Alias, Attribute, AttributeKind, Ident, PrintLimits, Printer, Resource, TypeKind};

/// The aliases of one printed module, the numbers of its distinct attributes, and the resources it
/// uses.
#[derive(Default)]
pub(in crate::text) struct Aliases {
    /// In the order of their definitions.
    definitions: Vec<Definition>,
    names: HashMap<Entity, (&'static str, u32)>,
    pub(super) distinct_numbers: HashMap<Attribute, usize>,
    /// In order of first use, each with the name that it is printed under.
    pub(super) resources: Vec<(Ident, Resource)>,
    resource_names: HashMap<Resource, Ident>,
    /// Each with its dialect.
    taken_resource_names: HashSet<(Ident, Ident)>,
    /// What `write_trailing` writes back for other tools.
    pub external_resources: ExternalResources,
    /// What stands between the stem and the number of each name.
    pub infix: &'static str,
    pub limits: PrintLimits,
    /// Whether something was too large to be written without an alias.
    pub(super) has_left_out_graph: bool,
}

#[derive(Clone, Copy)]
struct Definition {
    entity: Entity,
    /// The longest path from it down to an alias, so each is defined after those that it uses.
    depth: u32,
    may_follow: bool,
}

/// The name that `entity` is printed under, less its number. `!` sorts before `#`, so types come
/// first.
pub(super) fn alias_stem(entity: Entity) -> Option<&'static str> {
    match entity {
        Entity::Type(ty) => match ty.kind() {
            TypeKind::Tuple(types) if types.len() > LONGEST_INLINE_TUPLE => Some("!tuple"),
            TypeKind::Dialect(_) => chosen_stem(entity),
            _ => None,
        },
        Entity::Attribute(attribute) => match &*attribute.kind() {
            AttributeKind::AffineMap(_) => Some("#map"),
            AttributeKind::IntegerSet(_) => Some("#set"),
            AttributeKind::Location(_) => Some("#loc"),
            AttributeKind::Distinct(distinct) if !distinct.is_bare() => Some("#distinct"),
            AttributeKind::Dialect(_) => chosen_stem(entity),
            _ => None,
        },
    }
}

/// The stem that a dialect chose, made fit for text.
fn chosen_stem(entity: Entity) -> Option<&'static str> {
    let chosen = entity.declared::<dyn Alias>()?.alias()?;
    let mut stem = String::from(entity.base().sort().sigil());
    if !chosen.starts_with(|first: char| !first.is_ascii_digit()) {
        stem.push('_');
    }
    let fit = |letter: char| {
        if letter.is_ascii_alphanumeric() {
            letter
        } else {
            '_'
        }
    };
    stem.extend(chosen.chars().map(fit));
    // Otherwise `a1` would clash with the second `a`.
    if stem.ends_with(|last: char| last.is_ascii_digit()) {
        stem.push('_');
    }
    Some(Ident::new(&stem).as_str())
}

/// Everything that may have or hold an alias, in order of first visit.
#[derive(Default)]
struct Census {
    seen: Vec<Definition>,
    positions: HashMap<Entity, usize>,
}

impl Census {
    /// Returns the depth of `entity`: 0 if there is no alias in it.
    fn visit(&mut self, entity: Entity, may_follow: bool) -> u32 {
        if !entity.extent().is_contextual {
            return 0;
        }
        let position = *self.positions.entry(entity).or_insert(self.seen.len());
        match self.seen.get_mut(position) {
            None => self.seen.push(Definition {
                entity,
                depth: 0,
                may_follow,
            }),
            // It is needed before the module after all, and so is everything in it.
            Some(seen) if seen.may_follow && !may_follow => seen.may_follow = false,
            Some(seen) => return seen.depth,
        }
        let mut deepest = 0;
        entity.for_each_child(&mut |child| deepest = deepest.max(self.visit(child, may_follow)));
        let depth = deepest + u32::from(deepest > 0 || alias_stem(entity).is_some());
        self.seen[position].depth = depth;
        depth
    }
}

impl Aliases {
    /// Names and numbers the aliases of everything in and below `visits`.
    pub fn new(visits: impl Iterator<Item = Visit>) -> Self {
        let mut census = Census::default();
        for visit in visits {
            census.visit(visit.entity, visit.may_follow);
        }
        let mut named: Vec<_> = census
            .seen
            .iter()
            .filter_map(|&seen| Some((alias_stem(seen.entity)?, seen)))
            .collect();
        named.sort_by_key(|&(stem, definition)| (definition.depth, stem));
        let mut aliases = Self::default();
        let mut counts = HashMap::default();
        for (stem, definition) in named {
            let count = counts.entry(stem).or_insert(0);
            aliases.names.insert(definition.entity, (stem, *count));
            aliases.definitions.push(definition);
            *count += 1;
        }
        aliases
    }

    /// The lines that define aliases before the module.
    pub fn leading_definitions(&mut self) -> String {
        self.definition_lines(false)
    }

    /// Writes what follows the module's last line break: the other aliases, then `{-# ... #-}`.
    pub fn write_trailing(&mut self, out: &mut dyn io::Write) -> io::Result<()> {
        out.write_all(self.definition_lines(true).as_bytes())?;
        let longest = self.limits.longest_resource;
        write_file_metadata(&self.resources, &self.external_resources, longest, out)
    }

    /// Once the module is written: what its names stand for.
    pub fn into_loan(mut self, external_resources: ExternalResources) -> Loan {
        let entities: Vec<_> = self.names.keys().copied().collect();
        let mut printer = Printer::direct(&mut self);
        let with_name = |entity| {
            printer.write_alias(entity);
            (std::mem::take(&mut printer.out).into(), entity)
        };
        let aliases = entities.into_iter().map(with_name).collect();
        Loan {
            aliases,
            resources: self.resources,
            external_resources,
        }
    }

    fn definition_lines(&mut self, may_follow: bool) -> String {
        let chosen = self
            .definitions
            .iter()
            .filter(|definition| definition.may_follow == may_follow);
        let entities: Vec<_> = chosen.map(|definition| definition.entity).collect();
        let mut printer = Printer::direct(self);
        for entity in entities {
            printer.write_alias(entity);
            printer.text(" = ");
            printer.write_in_full(entity);
            printer.text("\n");
        }
        printer.out
    }

    /// Distinct attributes are numbered in the order in which they are written.
    pub(super) fn distinct_number(&mut self, attribute: Attribute) -> usize {
        let next = self.distinct_numbers.len();
        *self.distinct_numbers.entry(attribute).or_insert(next)
    }

    /// Notes that `resource` is used. Resources from different files may share a name, but not in
    /// one text.
    pub(super) fn resource_name(&mut self, resource: &Resource) -> Ident {
        *self
            .resource_names
            .entry(resource.clone())
            .or_insert_with(|| {
                let mut name = resource.name();
                let mut suffix = 0;
                while !self.taken_resource_names.insert((resource.dialect(), name)) {
                    suffix += 1;
                    name = Ident::new(&format!("{}_{suffix}", resource.name()));
                }
                self.resources.push((name, resource.clone()));
                name
            })
    }
}

impl Printer<'_> {
    /// The module's tables, for an entity whose text depends on them.
    pub(super) fn aliases(&mut self) -> &mut Aliases {
        self.known_aliases()
            .expect("a deferring printer leaves a hole for all that is contextual")
    }

    /// Writes the alias of `entity`, if it has one.
    pub(super) fn write_alias(&mut self, entity: Entity) -> bool {
        let Some(aliases) = self.known_aliases() else {
            return false;
        };
        let Some(&(stem, number)) = aliases.names.get(&entity) else {
            return false;
        };
        let infix = aliases.infix;
        self.text(stem);
        self.text(infix);
        if number > 0 {
            self.integer(number.into());
        }
        true
    }
}
