//! The types and properties that each op is tried with.

use laminir::prelude::*;

/// An op on scalars, apart from its operands.
#[derive(Clone)]
pub struct Form {
    pub name: &'static str,
    pub properties: String,
    pub inputs: Vec<Type>,
    pub outputs: Vec<Type>,
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

impl Form {
    /// The op, defining `%{id}` from `%{id}_0` and so on. `shaped` gives the type that stands for
    /// each scalar's.
    pub fn op(&self, id: &str, shaped: impl Fn(Type) -> Type) -> String {
        let Self {
            name,
            properties,
            inputs,
            outputs,
        } = self;
        let operands = list((0..inputs.len()).map(|index| format!("%{id}_{index}")));
        let count = outputs.len();
        let [inputs, outputs] =
            [inputs, outputs].map(|types| list(types.iter().map(|&ty| shaped(ty))));
        format!(
            "%{id}:{count} = \"{name}\"({operands}) <{{{properties}}}> : ({inputs}) -> ({outputs})\n"
        )
    }

    /// A module whose `@f` applies the op, if that is valid.
    pub fn function(&self, context: &Context) -> Option<Body> {
        let arguments = list(
            self.inputs
                .iter()
                .enumerate()
                .map(|(index, ty)| format!("%r_{index}: {ty}")),
        );
        let results = list((0..self.outputs.len()).map(|index| format!("%r#{index}")));
        let types = list(&self.outputs);
        let op = self.op("r", |ty| ty);
        context
            .parse(
                "f.mlir",
                format!(
                    "func.func @f({arguments}) -> ({types}) {{ {op} return {results} : {types} }}"
                ),
            )
            .ok()
    }
}

/// All ops compute formats of eight bits or fewer alike, so each tries a few, and conversions try
/// them all.
fn scalar_types(name: &str, random: &mut fastrand::Rng) -> Vec<Type> {
    let beyond_f64 = name.ends_with("itofp").then_some(1100);
    let integers = [1, 2, 7, 8, 13, 32, 33, 64, 65, 128, 200]
        .into_iter()
        .chain(beyond_f64)
        .map(Type::integer);
    let is_compiled = |format: &&FloatFormat| match **format {
        FloatFormat::TF32 => false,
        FloatFormat::F80 => cfg!(target_arch = "x86_64"),
        _ => true,
    };
    let (mut tiny, wide): (Vec<_>, Vec<_>) = FloatFormat::ALL
        .iter()
        .filter(is_compiled)
        .partition(|it| it.width() <= 8);
    if !matches!(name, "arith.extf" | "arith.truncf") {
        random.shuffle(&mut tiny);
        tiny.truncate(2);
    }
    let floats = tiny.into_iter().chain(wide).map(Type::float);
    integers.chain([Type::INDEX]).chain(floats).collect()
}

fn properties_of(name: &str) -> Vec<String> {
    let each = |key: &str, count, ty: &str| {
        (0..count)
            .map(|number| format!("{key} = {number} : {ty}"))
            .collect::<Vec<_>>()
    };
    match name {
        "arith.cmpi" => each("predicate", 10, "i64"),
        "arith.cmpf" => each("predicate", 16, "i64"),
        "arith.truncf" => [vec![String::new()], each("roundingmode", 5, "i32")].concat(),
        "arith.scaling_truncf" => vec![String::new(), "roundingmode = 2 : i32".into()],
        "arith.addi" | "arith.subi" | "arith.muli" | "arith.shli" | "arith.trunci" => {
            ["none", "nsw", "nuw"]
                .map(|flag| format!("overflowFlags = #arith.overflow<{flag}>"))
                .into()
        }
        _ => vec![String::new()],
    }
}

/// Signatures that the op may have, of which the verifier picks those that it has.
fn signatures(name: &str, a: Type, others: &[Type]) -> Vec<(Vec<Type>, Vec<Type>)> {
    let bit = Type::I1;
    let power = Type::float(FloatFormat::F8E8M0FNU);
    let with_each =
        |shape: &dyn Fn(Type) -> (Vec<Type>, Vec<Type>)| others.iter().map(|&b| shape(b)).collect();
    match name.split_once('.').expect("it has a dialect").1 {
        "scaling_extf" | "scaling_truncf" => {
            with_each(&|b| (vec![a, if b == Type::F32 { b } else { power }], vec![b]))
        }
        "fpowi" => [1, 7, 32, 65]
            .map(|width| (vec![a, Type::integer(width)], vec![a]))
            .into(),
        "select" => vec![(vec![bit, a, a], vec![a])],
        "cmpi" | "cmpf" => vec![(vec![a, a], vec![bit])],
        "addui_extended" => vec![(vec![a, a], vec![a, bit])],
        "mulsi_extended" | "mului_extended" => vec![(vec![a, a], vec![a, a])],
        "sincos" => vec![(vec![a], vec![a, a])],
        _ => [
            with_each(&|b| (vec![a], vec![b])),
            vec![(vec![a; 2], vec![a]), (vec![a; 3], vec![a])],
        ]
        .concat(),
    }
}

/// Native code rounds `f80` and `f128` only to the nearest, and only to IEEE's formats.
fn is_refused(form: &Form) -> bool {
    let is_plain = form.properties.is_empty() || form.properties.contains("= 0");
    let to_ieee = [Type::F16, Type::F32, Type::F64].contains(&form.outputs[0])
        || form.outputs[0].width() > Some(64);
    form.name.ends_with("truncf") && form.inputs[0].width() > Some(64) && !(is_plain && to_ieee)
}

pub fn of(context: &Context, name: &'static str, random: &mut fastrand::Rng) -> Vec<Form> {
    let types = scalar_types(name, random);
    let mut forms = Vec::new();
    for (inputs, outputs) in types.iter().flat_map(|&ty| signatures(name, ty, &types)) {
        let form = |properties| Form {
            name,
            properties,
            inputs: inputs.clone(),
            outputs: outputs.clone(),
        };
        forms.extend(
            properties_of(name)
                .into_iter()
                .map(form)
                .take_while(|form| form.function(context).is_some()),
        );
    }
    forms.retain(|form| !is_refused(form));
    forms
}
