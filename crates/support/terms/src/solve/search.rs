//! Finding examples, and making them small, by evaluation alone.

use fastrand::Rng;
use laminir_number::Int;

use super::Answer;
use super::deadline::Deadline;
use crate::evaluate::{Input, Program};
use crate::store::Operator;
use crate::{Model, Term};

const MAX_SAMPLES: usize = 48;
/// The nodes that sampling, and again shrinking, may evaluate.
const WORK: usize = 2_000_000;

pub(super) fn sample(program: &mut Program, fixed: Model) -> Option<Model> {
    let constant = |step: &(_, crate::store::Node)| match &step.1.operator {
        Operator::Constant(value) => Some(value.clone()),
        _ => None,
    };
    let constants: Vec<Int> = program.steps.iter().filter_map(constant).collect();
    let random = &mut Rng::with_seed(0);
    for round in 0..MAX_SAMPLES.min(WORK / program.steps.len()) {
        let mut model = fixed.clone();
        let value = program.run(|input, width| {
            let draw = || match round % 3 {
                0 => Int::new(width, random.i64(0..4)),
                _ => any_value(random, width, &constants),
            };
            model.0.entry(input).or_insert_with(draw).clone()
        });
        if !value.is_zero() {
            return Some(model);
        }
    }
    None
}

fn any_value(random: &mut Rng, width: u32, constants: &[Int]) -> Int {
    let nearby = Int::new(width, random.i64(-1..=1));
    match (random.u8(..6), random.choice(constants)) {
        (0, _) => nearby,
        (1, _) => Int::signed_min(width).add(&nearby),
        (2, Some(constant)) => constant.sext(width).add(&nearby),
        _ => {
            let bytes: Vec<u8> = (0..width.div_ceil(8)).map(|_| random.u8(..)).collect();
            Int::from_le_bytes(width, &bytes)
        }
    }
}

/// The nodes that trying every input would evaluate.
pub(super) fn work_of_enumeration(program: &Program) -> u64 {
    let mut bits = 0u32;
    for (_, node) in &program.steps {
        match &node.operator {
            Operator::Variable(..) => bits = bits.saturating_add(node.width),
            Operator::Apply(function) if function.code.is_none() => return u64::MAX,
            _ => {}
        }
    }
    2u64.saturating_pow(bits)
        .saturating_mul(program.steps.len() as u64)
}

/// `None` if the time runs out. The [work](work_of_enumeration) must be below `u64::MAX`.
pub(super) fn enumerate(
    program: &mut Program,
    mut model: Model,
    deadline: &Deadline,
) -> Option<Answer> {
    let count = work_of_enumeration(program) / program.steps.len() as u64;
    for number in 0..count {
        if number % 1024 == 1023 && deadline.has_passed() {
            return None;
        }
        let mut digits = number;
        let mut next = |width| {
            let value = Int::from_u64(width, digits);
            digits >>= width;
            value
        };
        let mut values = Vec::new();
        let outcome = program.run(|input, width| {
            let value = next(width);
            values.push((input, value.clone()));
            value
        });
        if !outcome.is_zero() {
            model.0.extend(values);
            return Some(Answer::Example(model));
        }
    }
    Some(Answer::Never)
}

/// Makes each input in turn a small number, or clears its bits, as long as `condition` holds.
pub(super) fn shrink(condition: Term, mut model: Model) -> Model {
    let mut program = Program::new(condition);
    let mut attempts = WORK / program.steps.len();
    let mut inputs: Vec<(Input, Int)> = Vec::new();
    program.run(|input, width| {
        let value = model.get(input.clone(), width);
        inputs.push((input, value.clone()));
        value
    });

    for (input, mut best) in inputs {
        let width = best.width();
        let mut accepts = |candidate: &Int| {
            attempts = attempts.saturating_sub(1);
            model.0.insert(input.clone(), candidate.clone());
            attempts > 0 && program.holds(&model)
        };
        if let Some(small) = [0, 1, 2, 3, -1]
            .map(|it| Int::new(width, it))
            .into_iter()
            .find(&mut accepts)
        {
            best = small;
        } else {
            for position in (0..width)
                .rev()
                .filter_map(|it| Int::one(width).shl(&Int::from_u64(width, it.into())))
            {
                let cleared = best.and(&position.not());
                if cleared != best && accepts(&cleared) {
                    best = cleared;
                }
            }
        }
        model.0.insert(input, best);
    }
    model
}
