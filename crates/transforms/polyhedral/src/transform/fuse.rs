//! Two loops in one.
//!
//! Each iteration of either gets a time, and the fused loop counts that. Nothing is computed twice.
//! The times at which only one of them has an iteration are peeled off into loops before and after
//! it.

use laminir::prelude::*;
use laminir_presburger::Linear;

use super::context::Surroundings;
use super::edit::replace_with;
use super::interchange::{check_order, is_rectangular, reorder};
use super::legality::{MAY_TRAP, is_silent, may_stop, may_trap};
use super::loops::{Loop, Range};
use super::{Attempt, Refusal, TOO_LARGE, band, refuse_unless, tile};
use crate::synthesis::Synthesis;
use crate::{Access, Aliases, CallFacts, LoopAnalysis, Nest, Pairs, Touch};

/// The most ops that two loops may have. Peeling copies them, and a long chain of fusions takes
/// quadratic time.
const MAX_SIZE: usize = 1000;
/// The most ops between the two loops that may have to stay after the first.
const MAX_FOLLOWERS: usize = 256;
/// The most loops of a band that are tried as the outermost.
const MAX_LEVELS: usize = 4;

/// Makes one loop of the `affine.for` loops `first` and `second`, which is later in the same block,
/// and returns it.
///
/// It may delay one against the other, give several iterations of one to each of the other, and
/// bring an inner loop of either to the outside. Unless it `is_eager`, it refuses if less than half
/// of the shorter loop would be shared.
pub fn fuse(
    rw: &mut Rewriter,
    facts: &CallFacts,
    first: Op,
    second: Op,
    is_eager: bool,
) -> Attempt<Op> {
    refuse_unless(
        rw.block_of(first) == rw.block_of(second) && rw.is_before(first, second),
        "the one loop does not follow the other",
    )?;
    Loop::of(rw, first).and(Loop::of(rw, second))?;
    refuse_unless(
        rw.weight(first) + rw.weight(second) <= MAX_SIZE,
        "the fused loop would be too large",
    )?;
    let (followers, plan) = {
        let analysis = LoopAnalysis::new(rw, facts);
        (
            followers(rw, &analysis.aliases, first, second)?,
            Plan::find(&analysis, facts, [first, second], is_eager)?,
        )
    };
    for op in followers.into_iter().rev() {
        rw.move_op(op, InsertPoint::After(second));
    }
    rw.move_op(first, InsertPoint::Before(second));
    let [first, second] = [(first, &plan.sides[0]), (second, &plan.sides[1])]
        .map(|(op, side)| side.prepare(rw, facts, op));
    merge(
        rw,
        [Loop::of(rw, first?)?, Loop::of(rw, second?)?],
        plan.delay,
    )
}

/// The ops between the loops that must stay after the first, and so go after the second.
fn followers(body: &Body, aliases: &Aliases, first: Op, second: Op) -> Attempt<Vec<Op>> {
    let touches = |op| {
        aliases
            .all_touches(op)
            .into_iter()
            .map(|found| found.1)
            .collect::<Vec<Touch>>()
    };
    let uses = |user: Op, op: Op| {
        let mut operands = body.walk(user).flat_map(|inner| body.operands(inner));
        !body.results(op).is_empty() && operands.any(|&value| body.defining_op(value) == Some(op))
    };
    let meet = |a: &[Touch], b: &[Touch]| {
        a.iter().any(|a| {
            b.iter()
                .any(|b| (a.is_write || b.is_write) && aliases.may_meet(a.memory, b.memory))
        })
    };
    let must_follow = |op: Op, touched: &[Touch], (earlier, theirs): &(Op, Vec<Touch>)| {
        uses(op, *earlier)
            || meet(touched, theirs)
            || may_trap(body, op) && may_stop(aliases, *earlier)
    };

    refuse_unless(!uses(second, first), "it uses a result of the earlier loop")?;
    refuse_unless(
        !(may_stop(aliases, first) && may_trap(body, second)),
        MAY_TRAP,
    )?;

    let mut bound = vec![(first, touches(first))];
    let later = std::iter::successors(body.next_op(first), |&op| body.next_op(op));
    for op in later.take_while(|&op| op != second) {
        let touched = touches(op);
        if bound
            .iter()
            .any(|earlier| must_follow(op, &touched, earlier))
        {
            refuse_unless(
                bound.len() <= MAX_FOLLOWERS,
                "too many ops are between the loops",
            )?;
            bound.push((op, touched));
        }
    }

    let touched = touches(second);
    if let Some((op, _)) = bound[1..]
        .iter()
        .find(|earlier| must_follow(second, &touched, earlier))
    {
        return Err(Refusal::of_memory(format!(
            "an op must run between the loops: '{}'",
            body.kind(*op)
        )));
    }
    Ok(bound[1..].iter().map(|follower| follower.0).collect())
}

/// How one of the two loops is made ready.
#[derive(Clone)]
struct Side {
    /// The loop of its band that becomes the outermost, and where that is in the band.
    leader: Loop,
    level: usize,
    /// The iterations that get one time.
    group: i64,
}

impl Side {
    /// Each loop of the band that may be the outermost.
    fn all_of(analysis: &LoopAnalysis, op: Op) -> Attempt<Vec<Self>> {
        let body = analysis.values.body();
        let mut loops = Loop::all_of(body, &band(body, op))?;
        loops.truncate(MAX_LEVELS);
        let nest = analysis.nest(&[op])?;
        let may_lead = |&level: &usize| {
            level == 0
                || is_rectangular(&loops[..=level])
                    && check_order(&nest, &loops[..=level], &leading(level)).is_ok()
        };
        Ok((0..loops.len())
            .filter(may_lead)
            .map(|level| Self {
                leader: loops[level].clone(),
                level,
                group: 1,
            })
            .collect())
    }

    fn prepare(&self, rw: &mut Rewriter, facts: &CallFacts, op: Op) -> Attempt<Op> {
        let op = reorder(
            rw,
            facts,
            &band(rw, op)[..=self.level],
            &leading(self.level),
            false,
        )?;
        if self.group == 1 {
            Ok(op)
        } else {
            tile(rw, facts, &[op], &[self.group], false)
        }
    }

    /// The time of an iteration, before any delay, if `counter` is its counter in `pairs`. See
    /// [`times`].
    fn time(&self, nest: &Nest, pairs: &mut Pairs, counter: Linear) -> Attempt<Linear> {
        let step = self.leader.step.checked_mul(self.group).ok_or(TOO_LARGE)?;
        if step == 1 {
            return Ok(counter);
        }
        let values = nest.extent.values;
        let lower = &self.leader.lower;
        let start = match lower.map.results() {
            [only] => values
                .of_expr(only, lower.map.num_dims(), &lower.operands)
                .and_then(|start| nest.in_parameters(&start)),
            _ => None,
        };
        Ok(pairs.set.floor_div(
            &(counter - start.ok_or("a loop with a step has no plain start")?),
            step,
        ))
    }
}

/// The order in which the loop at `level` comes first.
fn leading(level: usize) -> Vec<usize> {
    [level].into_iter().chain(0..level).collect()
}

/// The times of a loop. With a step of one they are its counter, and otherwise the numbers of its
/// iterations.
fn times(range: &Range) -> Attempt<Range> {
    if range.step == 1 {
        Ok(range.clone())
    } else {
        range.numbers()
    }
}

struct Plan {
    sides: [Side; 2],
    /// What is added to the times of the second. `None` if the loops have one range, and simply go
    /// in step.
    delay: Option<i64>,
}

/// Two accesses, one of each loop and at least one a write, and their iterations that touch the
/// same memory.
type Conflict<'a> = (&'a Access, &'a Access, Pairs);

impl Plan {
    fn find(
        analysis: &LoopAnalysis,
        facts: &CallFacts,
        ops: [Op; 2],
        is_eager: bool,
    ) -> Attempt<Self> {
        let body = analysis.values.body();
        let nest = analysis.nest(&ops)?;
        let conflicts = conflicts(&nest, ops[0])?;

        let firsts = Side::all_of(analysis, ops[0])?;
        let seconds = Side::all_of(analysis, ops[1])?;
        let mut candidates: Vec<[Side; 2]> = seconds
            .iter()
            .flat_map(|b| firsts.iter().map(move |a| [a.clone(), b.clone()]))
            .collect();
        candidates.extend(
            candidates
                .clone()
                .into_iter()
                .flat_map(|sides| grouped(body, &nest, &conflicts, sides)),
        );

        let are_silent = ops.iter().all(|&op| is_silent(body, facts, op));
        let mut refusal = None::<Refusal>;
        // Even an eager fusion takes a good plan over a poor one.
        for is_eager in [false].into_iter().chain(is_eager.then_some(true)) {
            for sides in &candidates {
                match Self::of(&nest, &conflicts, sides, is_eager)
                    .and_then(|plan| plan.checked(body, are_silent))
                {
                    Ok(plan) => return Ok(plan),
                    Err(reason) if refusal.is_none() || reason == Refusal::of_overflow() => {
                        refusal = Some(reason)
                    }
                    Err(_) => {}
                }
            }
        }

        let refusal = refusal.unwrap_or("there is no loop".into());
        // Two buffers that may overlap can be what forced a poor plan.
        let has_doubt = conflicts.iter().any(|(a, b, _)| a.array != b.array);
        Err(if has_doubt && !refusal.has_remedy() {
            Refusal::of_memory(refusal.to_string())
        } else {
            refusal
        })
    }

    /// Refuses unless the times of both loops, and the ends of their groups, are sure to fit.
    fn checked(self, body: &Body, are_silent: bool) -> Attempt<Self> {
        let mut table = Synthesis::table(self.sides[0].leader.op);
        let ranges = self.sides.each_ref().map(|side| table.range(&side.leader));
        let counters = self
            .sides
            .each_ref()
            .map(|side| table.dimension(side.leader.counter));
        let mut room = table.headroom(body, outermost(body, &self.sides[1]));
        for (side, range) in self.sides.iter().zip(&ranges) {
            room.trust_range(range);
            if are_silent && side.level == 0 {
                room.finish(range);
            }
        }

        for (at, side) in self.sides.iter().enumerate() {
            let groups = Range {
                step: side.leader.step * side.group,
                ..ranges[at].clone()
            };
            let mut inside = room.clone();
            let do_groups_fit = side.group == 1
                || inside.enter(&counters[at], &groups)
                    && inside.all_fit([&(&counters[at] + groups.step)]);
            let do_times_fit = match self.delay {
                Some(delay) => room.all_fit(delayed(&times(&groups)?, delay * at as i64).bounds()),
                None => true,
            };
            if !do_groups_fit || !do_times_fit {
                return Err(Refusal::of_overflow());
            }
        }
        Ok(self)
    }

    fn of(nest: &Nest, conflicts: &[Conflict], sides: &[Side; 2], is_eager: bool) -> Attempt<Self> {
        let [a, b] = sides;
        let values = nest.extent.values;
        let mut table = Synthesis::table(sides[0].leader.op);
        let mut range_of = |side: &Side| {
            let step = side.leader.step.checked_mul(side.group).ok_or(TOO_LARGE);
            step.map(|step| Range {
                step,
                ..table.range(&side.leader)
            })
        };
        let ranges = [range_of(a)?, range_of(b)?];

        let is_in_step = |(_, _, pairs): &Conflict| {
            !pairs.may_be_negative(
                &(pairs.target(b.level) - pairs.source(a.level)),
                nest.budget(),
            )
        };
        if ranges[0] == ranges[1] && a.group == b.group && conflicts.iter().all(is_in_step) {
            return Ok(Self {
                sides: sides.clone(),
                delay: None,
            });
        }

        let least = least_delay(nest, conflicts, sides)?;
        let [early, late] = [times(&ranges[0])?, times(&ranges[1])?];
        let constant = |expr: AffineExpr| {
            let applied = table.applied(&[expr]);
            let expr = &applied.map.results()[0];
            values
                .of_expr(expr, applied.map.num_dims(), &applied.operands)?
                .as_constant()
        };
        // Starting together saves a loop.
        let together = constant(&early.lower[0] - &late.lower[0]).filter(|&gap| {
            least.is_none_or(|least| (0..=1).contains(&(gap.saturating_sub(least))))
        });
        let delay = together.or(least).unwrap_or(0);

        let late = delayed(&late, delay);
        let around = Surroundings::of(values, outermost(values.body(), b));
        let shared = shared(&early, &late);
        refuse_unless(
            around.may_run(&table, &shared),
            "they could share no iteration",
        )?;

        let length = |range: &Range| {
            let lengths = range
                .upper
                .iter()
                .flat_map(|end| range.lower.iter().map(move |start| end - start));
            lengths.filter_map(constant).min()
        };
        let shorter = [length(&early), length(&late)].into_iter().flatten().min();
        let is_poor = length(&shared)
            .zip(shorter)
            .is_some_and(|(shared, shorter)| shared.saturating_mul(2) <= shorter);
        refuse_unless(
            is_eager || !is_poor,
            "they could share no more than half of their iterations",
        )?;
        Ok(Self {
            sides: sides.clone(),
            delay: Some(delay),
        })
    }
}

fn outermost(body: &Body, side: &Side) -> Op {
    body.ancestors(side.leader.op)
        .nth(side.level)
        .unwrap_or(side.leader.op)
}

/// `sides` with several iterations of one in a group, for each ratio that the trip counts or the
/// subscripts suggest.
fn grouped(body: &Body, nest: &Nest, conflicts: &[Conflict], sides: [Side; 2]) -> Vec<[Side; 2]> {
    let stride = |access: &Access, side: &Side, dimension| {
        let counter = [access.levels[side.level].atom];
        nest.subscript(access, dimension)?
            .terms()
            .find(|term| term.0 == counter)?
            .1
            .checked_mul(side.leader.step)
    };
    let strides = conflicts.iter().flat_map(|(a, b, _)| {
        (0..a.subscripts.len()).filter_map(|dimension| {
            stride(b, &sides[1], dimension).zip(stride(a, &sides[0], dimension))
        })
    });
    let mut groups = Vec::new();
    for (a, b) in strides.chain(sides[0].leader.trips(body).zip(sides[1].leader.trips(body))) {
        let pair = (a.min(b) > 0 && a != b && a.max(b) % a.min(b) == 0)
            .then(|| [a / a.min(b), b / a.min(b)]);
        groups.extend(pair.filter(|pair| !groups.contains(pair)));
    }
    groups
        .into_iter()
        .map(|groups: [i64; 2]| {
            [0, 1].map(|at| Side {
                group: groups[at],
                ..sides[at].clone()
            })
        })
        .collect()
}

fn delayed(range: &Range, delay: i64) -> Range {
    let [lower, upper] = [&range.lower, &range.upper]
        .map(|bounds| bounds.iter().map(|bound| bound + delay).collect());
    Range {
        lower,
        upper,
        step: 1,
    }
}

fn shared(a: &Range, b: &Range) -> Range {
    Range {
        lower: [&a.lower[..], &b.lower].concat(),
        upper: [&a.upper[..], &b.upper].concat(),
        step: 1,
    }
}

/// The parts of `own` that are before `other` and after it, each in the order of time.
fn outside(range: &Range, other: &Range) -> [Vec<Range>; 2] {
    let part = |lower: &[AffineExpr], upper: &[AffineExpr]| {
        shared(
            range,
            &Range {
                lower: lower.to_vec(),
                upper: upper.to_vec(),
                step: 1,
            },
        )
    };
    let before = (0..other.lower.len()).map(|at| part(&other.lower[..at], &other.lower[at..=at]));
    let after = (0..other.upper.len()).rev().map(|at| {
        part(
            &[&other.lower[..], &other.upper[at..=at]].concat(),
            &other.upper[..at],
        )
    });
    [before.collect(), after.collect()]
}

/// The pairs of accesses, one in the loop `first` and one in the other, that may touch one element
/// which either writes.
fn conflicts<'a>(nest: &'a Nest, first: Op) -> Attempt<Vec<Conflict<'a>>> {
    let (earlier, later): (Vec<_>, Vec<_>) = nest
        .accesses()
        .iter()
        .partition(|access| access.levels[0].head == LoopHead::Op(first));
    nest.budget().spend(earlier.len() * later.len())?;

    let mut conflicts = Vec::new();
    for &a in &earlier {
        for &b in &later {
            if (a.touch.is_write || b.touch.is_write)
                && let Some(pairs) = nest.overlaps(a, b)
                && pairs.may_exist(nest.budget())
            {
                conflicts.push((a, b, pairs));
            }
        }
    }
    Ok(conflicts)
}

/// By how many iterations the second loop must lag, or `None` if nothing holds it back.
fn least_delay(nest: &Nest, conflicts: &[Conflict], [a, b]: &[Side; 2]) -> Attempt<Option<i64>> {
    let mut least = None;
    for (source, target, pairs) in conflicts {
        let source_counter = pairs.source(a.level);
        let target_counter = pairs.target(b.level);
        let mut pairs = pairs.clone();
        let lag =
            a.time(nest, &mut pairs, source_counter)? - b.time(nest, &mut pairs, target_counter)?;

        let most = pairs
            .set
            .maximum(&lag, nest.budget())?
            .reached()
            .filter(|most| most.unsigned_abs() < 1 << 40);
        let reason = || {
            Refusal::of_memory(format!(
                "{} must follow {}, at any distance",
                nest.display_access(target),
                nest.display_access(source)
            ))
        };
        least = least.max(Some(most.ok_or_else(reason)?));
    }
    Ok(least)
}

/// The stretches of time of two loops, of which the second lags by `delay`, each with the loops
/// that run in it.
fn stretches(ranges: &[Range; 2], delay: i64) -> Attempt<Vec<(Range, &'static [usize])>> {
    let early = times(&ranges[0])?;
    let late = delayed(&times(&ranges[1])?, delay);
    let [early_before, early_after] = outside(&early, &late);
    let [late_before, late_after] = outside(&late, &early);
    let all: [(_, &[usize]); 5] = [
        (early_before, &[0]),
        (late_before, &[1]),
        (vec![shared(&early, &late)], &[0, 1]),
        (early_after, &[0]),
        (late_after, &[1]),
    ];
    let mut stretches = Vec::new();
    for (ranges, members) in all {
        stretches.extend(ranges.into_iter().map(|range| (range, members)));
    }
    Ok(stretches)
}

/// Replaces two loops that are next to each other.
fn merge(rw: &mut Rewriter, loops: [Loop; 2], delay: Option<i64>) -> Attempt<Op> {
    let mut table = Synthesis::table(loops[1].op);
    let ranges = loops.each_ref().map(|looping| table.range(looping));
    // Each range, with the loops that run in it.
    let mut pieces: Vec<(Range, &[usize])> = vec![(ranges[0].clone(), &[0, 1])];
    if let Some(delay) = delay {
        pieces = stretches(&ranges, delay)?;
        let values = crate::Recurrences::new(rw);
        let around = Surroundings::of(&values, loops[1].op);
        pieces.retain(|(range, members)| members.len() == 2 || around.may_run(&table, range));
    }

    let counter_at = |member: usize, time: AffineExpr| -> Attempt<AffineExpr> {
        let Some(delay) = delay else { return Ok(time) };
        let time = time - delay * member as i64;
        let range = &ranges[member];
        Ok(if range.step == 1 {
            time
        } else {
            range.start()? + time * range.step
        })
    };

    let mut carried = loops.each_ref().map(|looping| looping.inits.clone());
    let new = replace_with(rw, loops[1].op, |rw| {
        for (range, members) in &pieces {
            let inits: Vec<Value> = members
                .iter()
                .flat_map(|&member| carried[member].clone())
                .collect();
            let attributes: Vec<_> = members
                .iter()
                .rev()
                .flat_map(|&member| &loops[member].attributes)
                .copied()
                .collect();

            let iteration =
                |table: &mut Synthesis, rw: &mut Rewriter, time, arguments: &[Value]| {
                    let mut arguments = arguments;
                    let mut yielded = Vec::new();
                    for &member in *members {
                        let looping = &loops[member];
                        let counter = counter_at(member, table.dimension(time))?;
                        let counter = table.index(rw, counter);
                        yielded.extend(looping.copy_iteration(
                            rw,
                            counter,
                            arguments,
                            &Mapping::default(),
                        ));
                        arguments = &arguments[looping.carried.len()..];
                    }
                    Ok(yielded)
                };
            let mut results = table.repeat(rw, range, &attributes, &inits, iteration)?;
            for &member in *members {
                carried[member] = results.drain(..loops[member].carried.len()).collect();
            }
        }
        Ok(carried[1].clone())
    })?;

    rw.replace(loops[0].op, &carried[0]);
    for &op in &new {
        super::simplify::prune_bounds(rw, op);
    }
    let fused = pieces.iter().position(|(_, members)| members.len() == 2);
    Ok(new[fused.unwrap_or(0)])
}
