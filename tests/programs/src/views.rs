//! Accesses through random chains of views.

use fastrand::Rng;

use crate::list;

/// The last view of a chain over a buffer whose elements are their own positions.
struct Chain {
    random: Rng,
    text: String,
    length: usize,
    shape: Vec<i64>,
    strides: Vec<i64>,
    offset: i64,
}

impl Chain {
    fn ty(&self) -> String {
        let sizes: String = self.shape.iter().map(|size| format!("{size}x")).collect();
        format!(
            "memref<{sizes}i32, strided<[{}], offset: {}>>",
            list(&self.strides),
            self.offset
        )
    }

    /// Adds a view, unless the one that it draws does not exist.
    fn extend(&mut self) -> Option<()> {
        let old = self.ty();
        let source = format!("%m{}", self.length);
        let at = self.random.usize(..self.shape.len());
        let op = match self.random.u8(..4) {
            0 => format!("memref.subview {source}{} : {old} to", self.slice()),
            1 => format!("memref.transpose {source} {} : {old} to", self.swap(at)),
            2 => format!(
                "memref.expand_shape {source} {} : {old} into",
                self.split(at)?
            ),
            _ => format!(
                "memref.collapse_shape {source} {} : {old} into",
                self.join(at)?
            ),
        };
        self.length += 1;
        self.text += &format!("%m{} = {op} {}\n", self.length, self.ty());
        Some(())
    }

    fn slice(&mut self) -> String {
        let mut starts = Vec::new();
        let mut steps = Vec::new();
        for (size, stride) in self.shape.iter_mut().zip(&mut self.strides) {
            let start = self.random.i64(0..*size) / 2;
            let step = self.random.i64(1..3);
            self.offset += start * *stride;
            (*size, *stride) = ((*size - start - 1) / step + 1, *stride * step);
            starts.push(start);
            steps.push(step);
        }
        let text = format!(
            "[{}] [{}] [{}]",
            list(starts),
            list(&self.shape),
            list(steps)
        );
        if let Some(unit) = self
            .shape
            .iter()
            .position(|&size| size == 1)
            .filter(|_| self.shape.len() > 1)
        {
            self.shape.remove(unit);
            self.strides.remove(unit);
        }
        text
    }

    fn swap(&mut self, at: usize) -> String {
        let names: Vec<String> = (0..self.shape.len())
            .map(|index| format!("d{index}"))
            .collect();
        let mut swapped = names.clone();
        swapped.swap(0, at);
        self.shape.swap(0, at);
        self.strides.swap(0, at);
        format!("({}) -> ({})", list(names), list(swapped))
    }

    /// The dimensions of the present shape, each alone but for `at` and the next.
    fn groups(&self, at: usize) -> String {
        let group = |index| {
            if index == at {
                format!("[{at}, {}]", at + 1)
            } else {
                format!("[{index}]")
            }
        };
        format!(
            "[{}]",
            list(
                (0..self.shape.len())
                    .filter(|&index| index != at + 1)
                    .map(group)
            )
        )
    }

    fn split(&mut self, at: usize) -> Option<String> {
        let inner = self.random.choice(
            (2..6)
                .filter(|inner| self.shape[at] % inner == 0)
                .collect::<Vec<_>>(),
        )?;
        self.shape[at] /= inner;
        self.shape.insert(at + 1, inner);
        self.strides.insert(at, self.strides[at] * inner);
        Some(format!(
            "{} output_shape [{}]",
            self.groups(at),
            list(&self.shape)
        ))
    }

    fn join(&mut self, at: usize) -> Option<String> {
        let inner = *self.shape.get(at + 1).filter(|&&size| size > 1)?;
        if self.strides[at] != self.strides[at + 1] * inner {
            return None;
        }
        let groups = self.groups(at);
        self.shape.remove(at + 1);
        self.strides.remove(at);
        self.shape[at] *= inner;
        Some(groups)
    }

    /// Prints what a few accesses read, and writes it back changed.
    fn access(&mut self) -> String {
        let ty = self.ty();
        let last = self.shape.len() - 1;
        let position: Vec<i64> = self
            .shape
            .iter()
            .map(|&size| self.random.i64(0..size))
            .collect();
        let place = format!(
            "%m{}[{}]",
            self.length,
            list(position.iter().map(|index| format!("%at{index}")))
        );
        let row = format!(
            "vector<{}xi32>",
            self.random.i64(1..=self.shape[last] - position[last])
        );
        let (value, read, write) = match self.random.u8(..5) {
            0 => (
                "i32",
                format!("affine.load {place} : {ty}"),
                format!("affine.store %y, {place} : {ty}"),
            ),
            1 if self.strides[last] == 1 => (
                &*row,
                format!("vector.load {place} : {ty}, {row}"),
                format!("vector.store %y, {place} : {ty}, {row}"),
            ),
            2 => (
                &*row,
                format!("vector.transfer_read {place}, %pad {{in_bounds = [true]}} : {ty}, {row}"),
                format!("vector.transfer_write %y, {place} {{in_bounds = [true]}} : {row}, {ty}"),
            ),
            3 => (
                "vector<4xi32>",
                format!("vector.transfer_read {place}, %pad : {ty}, vector<4xi32>"),
                format!("vector.transfer_write %y, {place} : vector<4xi32>, {ty}"),
            ),
            _ => (
                "i32",
                format!("memref.load {place} : {ty}"),
                format!("memref.store %y, {place} : {ty}"),
            ),
        };
        format!(
            "scf.if %go {{\n%x = {read}\nvector.print %x : {value}\n%y = arith.muli %x, %x : {value}\n{write}\n}}\n"
        )
    }
}

pub fn program(seed: u64) -> String {
    let shape = vec![4, 6, 4];
    let strides = vec![24, 4, 1];
    let mut chain = Chain {
        random: Rng::with_seed(seed),
        text: String::new(),
        length: 0,
        shape,
        strides,
        offset: 2,
    };
    let whole = chain.ty();
    while chain.length < 1 + seed as usize % 4 {
        chain.extend();
    }
    let accesses: String = (0..4).map(|_| chain.access()).collect();
    let count = *chain.shape.iter().max().unwrap();
    let each = |item: fn(i64) -> String| list((0..count).map(item));
    let constants: String = (0..count)
        .map(|index| format!("%at{index} = arith.constant {index} : index\n"))
        .collect();
    format!(
        "memref.global @all : memref<100xi32> = dense<[{}]>
         func.func @through(%m0: {whole}, %go: i1, %pad: i32, {}) {{
           {}{accesses} return
         }}
         func.func @main() {{
           %flat = memref.get_global @all : memref<100xi32>
           %m = memref.reinterpret_cast %flat to offset: [2], sizes: [4, 6, 4], strides: [24, 4, 1]
             : memref<100xi32> to {whole}
           %go = arith.constant true
           %pad = arith.constant -1 : i32
           {constants}
           call @through(%m, %go, %pad, {}) : ({whole}, i1, i32, {}) -> ()
           %after = vector.load %flat[%at0] : memref<100xi32>, vector<100xi32>
           vector.print %after : vector<100xi32>
           return
         }}",
        list(0..100),
        each(|index| format!("%at{index}: index")),
        chain.text,
        each(|index| format!("%at{index}")),
        each(|_| "index".into()),
    )
}
