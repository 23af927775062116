//! Accesses and dependences for people to read.

use laminir::prelude::*;

use super::{Access, Dependence, DependenceKind, Distance, Nest};
use crate::place::Stretch;
use crate::{Memory, Polynomial};

impl Nest<'_> {
    /// What `access` touches, such as `%A[%i][%j + 1]`.
    pub(crate) fn display_place(&self, access: &Access) -> String {
        let values = self.extent.values;
        let subscript = |stretch: &Option<Stretch>| match stretch {
            None => "[*]".into(),
            Some(Stretch { start, length: 1 }) => format!("[{}]", values.display(start)),
            Some(Stretch { start, length }) => format!("[{} : {length}]", values.display(start)),
        };
        match (access.array, access.touch.memory) {
            (Some(array), _) => {
                values.value_name(self.arrays[array].base)
                    + &access.subscripts.iter().map(subscript).collect::<String>()
            }
            (_, Memory::Output) => "the output".into(),
            _ => "any memory".into(),
        }
    }

    /// The op of `access` and what it does, such as `the write of %A[%i] at 7:5`.
    pub(crate) fn display_access(&self, access: &Access) -> String {
        let body = self.extent.values.body();
        let place = body.context().file_position(body.location(access.op));
        let place = place.map_or(String::new(), |(_, line, column)| {
            format!(" at {line}:{column}")
        });
        format!(
            "the {} of {}{place}",
            if access.touch.is_write {
                "write"
            } else {
                "read"
            },
            self.display_place(access)
        )
    }

    /// The two ends of `dependence`, as a reason for a remark.
    pub(crate) fn display_ends(&self, dependence: &Dependence) -> String {
        let [source, target] = [dependence.source, dependence.target]
            .map(|at| self.display_access(&self.accesses[at]));
        format!("{target} must follow {source}")
    }

    /// The recurrence, the shape and the subscripts of `access`, or why it has none.
    pub(crate) fn display_shape(&self, access: &Access) -> Option<String> {
        let values = self.extent.values;
        let array = &self.arrays[access.array?];
        let chain = |stretch: &Option<Stretch>| {
            stretch.as_ref().map_or("unknown".into(), |stretch| {
                values.display_chain(&stretch.start, access.op)
            })
        };
        let recurrences = access.flat.iter().map(chain).collect::<Vec<_>>().join(", ");
        let mut text = format!(
            "{}\n  recurrence: {recurrences}\n",
            self.display_access(access)
        );
        let is_partial = access.subscripts.contains(&None);
        if let Some(failure) = array
            .failure
            .or(is_partial.then_some("the subscript depends on what the loops compute"))
        {
            return Some(format!("{text}  failed: {failure}\n"));
        }

        let ty = values.body().type_of(array.base);
        text += "  shape: ";
        for (sizes, &size) in array.sizes.iter().zip(ty.shape()?) {
            let is_whole = size != DYNAMIC && sizes.is_empty() && ty.element() == array.element;
            text += &if is_whole {
                format!("[{size}]")
            } else {
                "[?]".into()
            };
            for size in sizes {
                text += &format!("[{}]", values.display(&Polynomial::term(size.clone(), 1)));
            }
        }
        let element = array
            .element
            .element_bytes()
            .map_or(array.element.to_string(), |bytes| {
                format!("{bytes} byte{}", if bytes == 1 { "" } else { "s" })
            });
        Some(format!(
            "{text} of {element}\n  subscripts: {}\n",
            self.display_place(access)
        ))
    }

    /// The kind, the ends, the vectors and the relation of `dependence`.
    pub fn display_dependence(&self, dependence: &Dependence) -> String {
        let values = self.extent.values;
        let [source, target] = [dependence.source, dependence.target].map(|at| &self.accesses[at]);
        let kind = match dependence.kind {
            DependenceKind::Flow => "flow",
            DependenceKind::Anti => "anti",
            DependenceKind::Output => "output",
        };
        let distances = dependence.distances(&self.budget);
        let list = |item: fn(&Distance) -> String| {
            distances.iter().map(item).collect::<Vec<_>>().join(", ")
        };

        let mut names = Vec::new();
        for monomial in &self.space.parameters {
            names.push(values.display(&Polynomial::term(monomial.clone(), 1)));
        }
        for (access, mark) in [(source, ""), (target, "'")] {
            names.extend(
                access
                    .levels
                    .iter()
                    .map(|level| values.atom_name(level.atom) + mark),
            );
        }
        let set = &dependence.pairs.set;
        let simple = set.gist(
            &laminir_presburger::Polyhedron::universe(set.variables()),
            &self.budget,
        );

        format!(
            "{}{kind} dependence from {} to {}\n  distance: ({}), direction: ({})\n  where {}\n",
            if dependence.is_exact { "" } else { "possible " },
            self.display_access(source),
            self.display_access(target),
            list(distance),
            list(direction),
            simple
                .as_ref()
                .unwrap_or(set)
                .display(|at| names[at].clone()),
        )
    }
}

fn distance(&(least, most): &Distance) -> String {
    let limit = |limit: Option<i64>| limit.map_or(String::new(), |limit| limit.to_string());
    match least.filter(|_| least == most) {
        Some(only) => only.to_string(),
        None => format!(
            "{}..{}{}",
            limit(least),
            if most.is_some() { "=" } else { "" },
            limit(most)
        ),
    }
}

fn direction(&(least, most): &Distance) -> String {
    let least = least.unwrap_or(-1).signum();
    let most = most.unwrap_or(1).signum();
    let sign = match (least, most) {
        (0, 0) => "=",
        (1, _) => "<",
        (0, _) => "<=",
        (_, -1) => ">",
        (_, 0) => ">=",
        _ => "*",
    };
    sign.into()
}
