//! Building IR op after op, as a front end does.

use std::ops::{Deref, DerefMut};

use super::{Block, Body, InsertPoint, Op, Region, Value};
use crate::{Location, NewOp, Type};

/// Adds ops to a body, each after the last.
pub struct Builder<'a> {
    body: &'a mut Body,
    point: InsertPoint,
    location: Location,
}

impl Deref for Builder<'_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Body {
        self.body
    }
}

impl<'a> Builder<'a> {
    /// Builds from `point` on.
    pub fn new(body: &'a mut Body, point: InsertPoint) -> Self {
        Self {
            body,
            point,
            location: Location::UNKNOWN,
        }
    }

    /// Builds from `point` on.
    pub fn go_to(&mut self, point: InsertPoint) {
        self.point = point;
    }

    /// Sets the location of the ops and arguments that follow.
    pub fn locate(&mut self, location: Location) {
        self.location = location;
    }

    /// Adds an op.
    pub fn build<T>(&mut self, op: NewOp<T>) -> Op {
        let op = self.body.create(op.or_at(self.location));
        self.body.move_op(op, self.point);
        if let InsertPoint::After(_) | InsertPoint::Start(_) = self.point {
            self.point = InsertPoint::After(op);
        }
        op
    }

    /// Adds an op that has one result, and returns that.
    pub fn value<T>(&mut self, op: NewOp<T>) -> Value {
        let op = self.build(op);
        self.result(op)
    }

    /// Appends to `region` a block with arguments of these types, and lets `fill` build in it.
    pub fn block(
        &mut self,
        region: Region,
        types: &[Type],
        fill: impl FnOnce(&mut Builder, &[Value]),
    ) -> Block {
        let block = self.body.append_block(region, types, self.location);
        let arguments = self.arguments(block).to_vec();
        fill(
            &mut Builder {
                body: self.body,
                point: InsertPoint::End(block),
                location: self.location,
            },
            &arguments,
        );
        block
    }
}
