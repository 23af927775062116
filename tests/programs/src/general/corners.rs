//! What a pass gets wrong if it forgets that counters wrap, that code may never run, or that a
//! scope frees memory.

use super::Generator;

/// No pass can tell what the first two return, unless it looks into a function that it may not
/// inline.
pub const PRELUDE: &str = "
    func.func @hidden_index(%x: index) -> index attributes {no_inline} { return %x : index }
    func.func @hidden_i8(%x: i8) -> i8 attributes {no_inline} { return %x : i8 }
    func.func private @fill(%buffer: memref<?xi64>, %x: i64) {
      %c0 = arith.constant 0 : index
      memref.store %x, %buffer[%c0] : memref<?xi64>
      return
    }\n";

/// Ops that give the `index` `%.r`, and are undefined: `%.bad` and `%.unsure` are poison, and
/// `%.zero` is zero.
const UNDEFINED: [&str; 11] = [
    "%.r = math.ipowi %.zero, %.minus : index",
    "%.r = arith.divui %.one, %.zero : index",
    "%.r = arith.remsi %.one, %.bad : index",
    "%.r = scf.if %.unsure -> index { %.s = arith.addi %.one, %.one : index  scf.yield %.s : index }
       else { scf.yield %.zero : index }",
    "%.r = scf.index_switch %.bad -> index case 0 { scf.yield %.one : index } default { scf.yield %.zero : index }",
    "%.r = scf.for %.j = %.zero to %.bad step %.one iter_args(%.a = %.one) -> index {
       %.s = arith.addi %.a, %.a : index  scf.yield %.s : index }",
    "%.r = scf.for %.j = %.zero to %.one step %.none iter_args(%.a = %.one) -> index {
       %.s = arith.addi %.a, %.a : index  scf.yield %.s : index }",
    "%.r = scf.while (%.a = %.one) : (index) -> index { scf.condition(%.unsure) %.a : index }
       do { ^bb0(%.b: index): %.s = arith.addi %.b, %.b : index  scf.yield %.s : index }",
    "%.step = arith.subi %.one, %.one : index
     %.r = scf.parallel (%.j) = (%.zero) to (%.one) step (%.step) init (%.one) -> index {
       scf.reduce(%.j : index) { ^bb0(%.a: index, %.b: index):
         %.s = arith.addi %.a, %.b : index  scf.reduce.return %.s : index } }",
    "%.buffer = memref.alloca(%.one) : memref<?xi8>  %.r = memref.dim %.buffer, %.one : memref<?xi8>",
    "%.r = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%.one, %.none]",
];

impl Generator {
    /// A statement.
    pub(super) fn corner(&mut self) {
        match self.random.u8(..8) {
            0..=2 => self.loop_at_an_end(),
            3 | 4 => self.code_that_never_runs(),
            5 => self.guarded_poison(),
            _ => self.stack_in_a_loop(),
        }
    }

    /// Blocks, for the top level of a function.
    pub(super) fn corner_of_branches(&mut self) {
        match self.random.u8(..3) {
            0 => self.unreachable_cycle(),
            1 => self.loop_behind_a_false_test(),
            _ => self.similar_blocks(),
        }
    }

    /// Writes `template`, with names of its own in place of `%.` and `^.`. Returns what `%.r`
    /// became.
    fn template(&mut self, template: &str) -> String {
        let prefix = self.name();
        let text = template
            .replace("%.", &format!("{prefix}."))
            .replace("^.", &format!("^{}.", &prefix[1..]));
        emit!(self, "{text}");
        format!("{prefix}.r")
    }

    fn hidden(&mut self, value: i64, ty: &str) -> String {
        let constant = self.constant(value, ty);
        self.emit(format!(
            "func.call @hidden_{ty}({constant}) : ({ty}) -> {ty}"
        ))
    }

    /// A loop of a few iterations, whose counter may wrap in the step after the last.
    fn loop_at_an_end(&mut self) {
        let form = self.pick(&["for", "for", "for unsigned", "parallel", "forall"]);
        let (ty, width) = if form.contains("all") || self.random.bool() {
            ("index", 64)
        } else {
            ("i8", 8)
        };
        let least: i128 = if form == "for unsigned" {
            0
        } else {
            -(1 << (width - 1))
        };
        let greatest = least + (1 << width) - 1;

        let half = (1 << (width - 1)) - 1;
        let step = self.pick(&[1, 2, 3, 7, half / 2, half]);
        let span = step * self.random.i128(0..4) - self.random.i128(0..3);
        let inset = self.random.i128(0..3);
        let (lower, upper) = match self.random.bool() {
            true => (greatest - inset - span, greatest - inset),
            false => (least + inset, least + inset + span),
        };
        let [lower, upper, step] = [lower, upper, step].map(|bound| {
            let unused_bits = 64 - width;
            let bits = (bound.clamp(least, greatest) as i64) << unused_bits >> unused_bits;
            if self.random.bool() {
                self.hidden(bits, ty)
            } else {
                self.constant(bits, ty)
            }
        });

        // The sum of the counters and their number, in one value. It tells a loop that ends late.
        let tally =
            format!("%.one = arith.constant 1 : {ty}  %.term = arith.addi %.i, %.one : {ty}");
        let start = format!("%.zero = arith.constant 0 : {ty}");
        let text = match form {
            "parallel" => format!(
                "{start}  %.r = scf.parallel (%.i) = ({lower}) to ({upper}) step ({step}) init (%.zero) -> index {{
                   {tally}  scf.reduce(%.term : index) {{ ^bb0(%.a: index, %.b: index):
                     %.s = arith.addi %.a, %.b : index  scf.reduce.return %.s : index }} }}"
            ),
            "forall" => format!(
                "%.sum = memref.alloca() : memref<i64>  %.none = arith.constant 0 : i64
                 memref.store %.none, %.sum[] : memref<i64>
                 scf.forall (%.i) = ({lower}) to ({upper}) step ({step}) {{
                   {tally}  %.bits = arith.index_cast %.term : index to i64
                   %.old = memref.atomic_rmw addi %.bits, %.sum[] : (i64, memref<i64>) -> i64 }}
                 %.total = memref.load %.sum[] : memref<i64>  %.r = arith.index_cast %.total : i64 to index"
            ),
            _ => format!(
                "{start}  %.r = scf.{form} %.i = {lower} to {upper} step {step} iter_args(%.a = %.zero) -> {ty} : {ty} {{
                   {tally}  %.s = arith.addi %.a, %.term : {ty}  scf.yield %.s : {ty} }}"
            ),
        };
        let result = self.template(&text);
        emit!(self, "vector.print {result} : {ty}");
        self.values.push((result, ty));
    }

    fn code_that_never_runs(&mut self) {
        let zero = self.hidden(0, "index");
        let undefined = self.pick(&UNDEFINED);
        let (open, close) = self.pick(&[
            ("scf.for %.i = %.none to %.zero step %.one {", "}"),
            ("scf.for %.i = %.none to %.one step %.one { scf.for %.k = %.none to %.zero step %.one {", "} }"),
            ("%.never = arith.cmpi eq, %.zero, %.one : index  scf.if %.never {", "}"),
        ]);
        let text = format!(
            "%.none = arith.constant 0 : index  %.one = arith.constant 1 : index  %.minus = arith.constant -1 : index
             %.poison = ub.poison : index  %.bad = func.call @hidden_index(%.poison) : (index) -> index
             %.unsure = arith.cmpi slt, %.bad, %.one : index
             {open} {undefined}  vector.print %.r : index {close}"
        );
        self.template(&text.replace("%.zero", &zero));
    }

    /// A test of poison, behind one that fails.
    fn guarded_poison(&mut self) {
        let zero = self.hidden(0, "index");
        self.template(&format!(
            "%.poison = ub.poison : index  %.bad = func.call @hidden_index(%.poison) : (index) -> index
             %.one = arith.constant 1 : index
             %.no = arith.cmpi eq, {zero}, %.one : index  %.unsure = arith.cmpi slt, %.bad, %.one : index
             scf.if %.no {{ scf.if %.unsure {{ vector.print %.one : index }} }}"
        ));
    }

    /// Takes 16 KiB or more of stack in each of 24 iterations.
    fn stack_in_a_loop(&mut self) {
        let size = self.hidden(2048, "index");
        let value = self.value("i64");
        let allocation = self.pick(&[
            "%.fixed = memref.alloca() : memref<2048xi64>
             %.m = memref.cast %.fixed : memref<2048xi64> to memref<?xi64>",
            "%.m = memref.alloca(%.size) : memref<?xi64>",
            "%.m = scf.if %.yes -> memref<?xi64> {
               %.a = memref.alloca(%.size) : memref<?xi64>  scf.yield %.a : memref<?xi64>
             } else { %.b = memref.alloca(%.one) : memref<?xi64>  scf.yield %.b : memref<?xi64> }",
            "%.m, %.n = scf.while (%.k = %.zero) : (index) -> (memref<?xi64>, index) {
               %.a = memref.alloca(%.size) : memref<?xi64>  %.again = arith.cmpi sle, %.k, %.one : index
               scf.condition(%.again) %.a, %.k : memref<?xi64>, index
             } do { ^bb0(%.b: memref<?xi64>, %.l: index):
               %.next = arith.addi %.l, %.one : index  scf.yield %.next : index }",
        ]);
        let scope = self.pick(&[
            "scf.for %.j = %.zero to %.one step %.one",
            "scf.parallel (%.j) = (%.zero) to (%.one) step (%.one)",
            "scf.forall (%.j) in (1)",
            "affine.for %.j = 0 to 1",
            "memref.alloca_scope",
        ]);
        let text = format!(
            "%.zero = arith.constant 0 : index  %.one = arith.constant 1 : index  %.trips = arith.constant 24 : index
             %.yes = arith.cmpi sgt, %.size, %.one : index  %.out = memref.alloca() : memref<i64>
             %.r = scf.while (%.i = %.zero) : (index) -> index {{
               %.more = arith.cmpi slt, %.i, %.trips : index  scf.condition(%.more) %.i : index
             }} do {{ ^bb0(%.done: index):
               {scope} {{
                 {allocation}
                 func.call @fill(%.m, {value}) : (memref<?xi64>, i64) -> ()
                 %.x = memref.load %.m[%.zero] : memref<?xi64>  memref.store %.x, %.out[] : memref<i64>
               }}
               %.later = arith.addi %.done, %.one : index  scf.yield %.later : index
             }}
             %.last = memref.load %.out[] : memref<i64>  vector.print %.last : i64"
        );
        self.template(&text.replace("%.size", &size));
    }

    /// Values that are computed from each other, in a block that nothing reaches.
    fn unreachable_cycle(&mut self) {
        let (ty, op) = self.pick(&[
            ("index", "arith.addi IN, %.one : index"),
            ("index", "arith.subi %.one, IN : index"),
            ("index", "arith.xori IN, %.one : index"),
            ("index", "arith.select %.flag, IN, %.one : index"),
            (
                "memref<?xi8>",
                "memref.cast IN : memref<?xi8> to memref<?xi8>",
            ),
            (
                "memref<?xi8>",
                "memref.subview IN[0] [%.one] [1] : memref<?xi8> to memref<?xi8>",
            ),
            (
                "vector<2xi8>",
                "vector.shuffle IN, IN [1, 0] : vector<2xi8>, vector<2xi8>",
            ),
            (
                "vector<2x2xi8>",
                "vector.transpose IN, [1, 0] : vector<2x2xi8> to vector<2x2xi8>",
            ),
            ("!string.str", "string.concat IN, IN"),
        ]);
        let [first, second] = ["%.b", "%.a"].map(|input| op.replace("IN", input));
        let user = match ty {
            "!string.str" => "string.print %.b".into(),
            "memref<?xi8>" => {
                "%.x = memref.load %.b[%.one] : memref<?xi8>  vector.print %.x : i8".into()
            }
            _ => format!("vector.print %.b : {ty}"),
        };
        let end = self.pick(&["^.dead", "^.live"]);
        let flag = self.condition();
        let text = format!(
            "%.one = arith.constant 1 : index  cf.br ^.live
             ^.dead: %.a = {first}  %.b = {second}  {user}  cf.br {end}
             ^.live:"
        );
        self.template(&text.replace("%.flag", &flag));
    }

    /// It becomes unreachable only while it is being simplified.
    fn loop_behind_a_false_test(&mut self) {
        self.template(
            "%.one = arith.constant 1 : index  %.nine = arith.constant 9 : index
             %.no = arith.cmpi slt, %.nine, %.one : index
             cf.cond_br %.no, ^.head(%.one : index), ^.exit
             ^.head(%.i: index): %.n = arith.addi %.i, %.one : index  %.more = arith.cmpi slt, %.i, %.nine : index
             cf.cond_br %.more, ^.body, ^.exit
             ^.body: vector.print %.n : index  %.next = arith.addi %.n, %.one : index  cf.br ^.head(%.next : index)
             ^.exit:",
        );
    }

    /// Three chains of blocks that differ in their operands, and at times in an op.
    fn similar_blocks(&mut self) {
        let flag = self.small("i8");
        let mut text = format!("cf.switch {flag} : i8, [default: ^.a0, 1: ^.a1, 2: ^.a2]\n");
        for chain in 0..3 {
            let [x, y, z] = [(); 3].map(|()| self.value("i64"));
            let op = self.pick(&["subi", "subi", "subi", "xori"]);
            text += &format!(
                "^.a{chain}: %.s{chain} = arith.{op} {x}, {y} : i64  vector.print {y} : i64
                 cf.br ^.b{chain}(%.s{chain} : i64)
                 ^.b{chain}(%.t{chain}: i64): vector.print %.t{chain} : i64  cf.br ^.join({z} : i64)\n"
            );
        }
        let result = self.template(&(text + "^.join(%.r: i64): vector.print %.r : i64"));
        self.values.push((result, "i64"));
    }
}
