//! Finding a string that a loop only ever extends.
//!
//! Its *versions* are the values that it has: the loop's argument, each concat or snapshot that
//! extends a version, and each argument or result that versions are sent to. One buffer can stand
//! for them all if no version is still needed when another is extended.

use std::ops::ControlFlow;

use foldhash::HashSet;
use laminir::prelude::*;
use laminir::{Flow, Marks, Point, Way};

use crate::patterns::local_builder::LocalBuilder;
use crate::patterns::safepoints::reads;
use crate::*;

/// The op that stands in the way, and why.
pub type Refusal = (Op, &'static str);

/// One loop, with the analyses of its body.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub flow: &'a Flow,
    pub loops: &'a Loops,
    pub the_loop: &'a Loop,
}

impl Site<'_> {
    pub fn holds(&self, op: Op, body: &Body) -> bool {
        body.block_of(op)
            .is_some_and(|block| self.loops.contains(self.the_loop, block))
    }

    /// The results of a loop op count as its own.
    fn receives(&self, point: Point, body: &Body) -> bool {
        match point {
            Point::Entry(block) => self.loops.contains(self.the_loop, block),
            Point::After(op) => self.the_loop.head() == LoopHead::Op(op) || self.holds(op, body),
        }
    }
}

/// A temporary builder that starts from a version.
pub struct Temporary {
    pub builder: LocalBuilder,
    /// The op that gives it the version: its maker or its first append.
    pub seed: Op,
}

#[derive(Default)]
pub struct Accumulator {
    /// The first is the loop's argument.
    pub versions: Vec<Value>,
    /// The operands that give that its first value.
    pub initial: Vec<Use>,
    pub concats: Vec<Op>,
    pub temporaries: Vec<Temporary>,
    /// The edges that take a version out of a loop of branches.
    pub exits: Vec<Use>,
    /// The blocks after such a loop that need a version.
    pub followers: Vec<Block>,
    known: HashSet<Value>,
}

impl Accumulator {
    /// The accumulator that `argument`, of the first block of the loop, is. `None` if nothing
    /// extends it.
    pub fn find(argument: Value, site: Site, body: &Body) -> Result<Option<Self>, Refusal> {
        let mut found = Self::default();
        found.add(argument);
        let mut next = 0;
        while let Some(&version) = found.versions.get(next) {
            reads(version, body).try_for_each(|read| found.follow(read, site, body))?;
            next += 1;
        }
        if found.concats.is_empty() && found.temporaries.is_empty() {
            return Ok(None);
        }
        found.check_sources(site, body)?;
        found.check_lifetimes(site, body)?;
        Ok(Some(found))
    }

    fn add(&mut self, version: Value) {
        self.versions
            .extend(self.known.insert(version).then_some(version));
    }

    fn follow(&mut self, read: Use, site: Site, body: &Body) -> Result<(), Refusal> {
        if !site.holds(read.op, body) {
            if let LoopHead::Block(_) = site.the_loop.head() {
                let follower = site.loops.follower(body, site.the_loop, read.op);
                self.followers
                    .push(follower.ok_or((read.op, "unreachable code uses the string"))?);
            }
        } else if let Some(concat) = body.cast::<Concat>(read.op) {
            if read.index > 0 {
                return Err((
                    read.op,
                    "the string is not the first piece here, or not only that",
                ));
            }
            self.concats.push(read.op);
            self.add(concat.result);
        } else if body.is::<NewBuilder>(read.op) || body.is::<Append>(read.op) {
            let temporary = temporary(read.op, site, body)?;
            for snapshot in &temporary.builder.snapshots {
                self.add(snapshot.result);
            }
            self.temporaries.push(temporary);
        } else {
            let mut destinations = site.flow.destinations(body, read).peekable();
            if destinations.peek().is_none() {
                return Err((read.op, "an intermediate string is read here"));
            }
            for (edge, value) in destinations {
                match edge.way {
                    Way::Successor(index) if !site.receives(edge.to, body) => {
                        self.exits.push(Use { op: read.op, index })
                    }
                    _ if site.receives(edge.to, body) => self.add(value),
                    _ => {
                        return Err((
                            read.op,
                            "the string leaves the loop in a way that is not known",
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// Only versions are sent to versions, but for the first value of the loop's argument.
    fn check_sources(&mut self, site: Site, body: &Body) -> Result<(), Refusal> {
        for &version in &self.versions {
            let Some((point, index)) = Point::defining(body, version) else {
                continue;
            };
            for edge in site.flow.edges_to(point) {
                let source = edge
                    .source(body, index)
                    .ok_or((edge.from, "it is not known what this passes on"))?;
                let is_sent_version = self.known.contains(&body.operands(source.op)[source.index]);
                if site.holds(source.op, body) {
                    require(is_sent_version)
                        .ok_or((source.op, "the string is replaced by another here"))?;
                } else if version == self.versions[0] {
                    self.initial.push(source);
                } else if !self.initial.contains(&source) {
                    return Err((source.op, "two of the loop's strings change places"));
                }
            }
        }
        // What is sent in must reach versions alone, as it is about to go.
        let mut destinations = self
            .initial
            .iter()
            .flat_map(|&source| site.flow.destinations(body, source));
        match destinations.find(|(_, value)| !self.known.contains(value)) {
            Some((edge, _)) => Err((edge.from, "the string is replaced by another here")),
            None => Ok(()),
        }
    }

    /// No version, and no other temporary builder, is live where the buffer would grow.
    fn check_lifetimes(&self, site: Site, body: &Body) -> Result<(), Refusal> {
        let appends = self.temporaries.iter().flat_map(Temporary::appends);
        let marks = Marks::new(body, site.flow, self.concats.iter().copied().chain(appends));
        let refusal = |op| {
            ControlFlow::Break((
                op,
                "the shorter string is still needed after it is extended here",
            ))
        };
        // What comes after the loop reads the buffer as soon as it can.
        let reader = |read: Use| match site.the_loop.head() {
            _ if site.holds(read.op, body) => Some(read.op),
            LoopHead::Op(_) => None,
            LoopHead::Block(_) => {
                body.first_op(site.loops.follower(body, site.the_loop, read.op)?)
            }
        };
        for &version in &self.versions {
            marks
                .while_live(version, reads(version, body).filter_map(reader), refusal)
                .break_value()
                .map_or(Ok(()), Err)?;
        }
        for temporary in &self.temporaries {
            let appends: HashSet<Op> = temporary.appends().collect();
            let users = temporary
                .builder
                .users()
                .filter(|&user| user != temporary.seed);
            let visit = |op| {
                if appends.contains(&op) {
                    ControlFlow::Continue(())
                } else {
                    refusal(op)
                }
            };
            marks
                .while_live(body.result(temporary.seed), users, visit)
                .break_value()
                .map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

impl Temporary {
    /// The appends that extend the version.
    pub fn appends(&self) -> impl Iterator<Item = Op> {
        self.builder
            .appends
            .iter()
            .map(Op::from)
            .filter(|&append| append != self.seed)
    }
}

fn temporary(seed: Op, site: Site, body: &Body) -> Result<Temporary, Refusal> {
    let builder = LocalBuilder::behind(body.result(seed), seed, body)
        .map_err(|user| (user, "a builder escapes or has an alias here"))?;
    let is_first = builder.maker.initial.is_none()
        && body.block_of(seed) == body.block_of(builder.maker.id)
        && builder
            .users()
            .all(|user| user == seed || builder.precedes(seed, user, body));
    if seed != builder.maker.id && !is_first {
        return Err((
            seed,
            "the string is not the first piece here, or not only that",
        ));
    }
    if let Some(user) = builder.users().find(|&user| !site.holds(user, body)) {
        return Err((user, "a builder of the loop is used here, after it"));
    }
    Ok(Temporary { builder, seed })
}
