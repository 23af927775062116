//! Disjoint sets.

/// Sets of numbers from 0, which can be merged.
#[derive(Clone, Default)]
pub struct Sets {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Sets {
    /// Adds a set of the next number alone.
    pub fn add(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.sizes.push(1);
        self.parents.len() - 1
    }

    /// The number that stands for the set of `member`, in logarithmic time.
    pub fn find(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    /// Merges two sets, and returns the number that stands for both and the one that no longer stands
    /// for any. `None` if they are one set.
    pub fn merge(&mut self, a: usize, b: usize) -> Option<(usize, usize)> {
        let mut roots = [self.find(a), self.find(b)];
        roots.sort_by_key(|&root| self.sizes[root]);
        let [small, large] = roots;
        if small == large {
            return None;
        }
        self.parents[small] = large;
        self.sizes[large] += self.sizes[small];
        Some((large, small))
    }
}
