//! The last step of writing: filling the holes in each piece of text.

use std::io;

use foldhash::HashMap;

use crate::Printer;
use crate::entity::Entity;
use crate::text::builtin::{Aliases, stream_elements};
use crate::text::holes::{Form, Hole};

pub(super) struct Filler<'a> {
    printer: Printer<'a>,
    fillings: HashMap<(Entity, Form), String>,
    out: &'a mut (dyn io::Write + Send),
    /// After an error nothing more is written.
    status: io::Result<()>,
}

impl<'a> Filler<'a> {
    pub fn new(aliases: &'a mut Aliases, out: &'a mut (dyn io::Write + Send)) -> Self {
        Self {
            printer: Printer::direct(aliases),
            fillings: HashMap::default(),
            out,
            status: Ok(()),
        }
    }

    pub fn write(&mut self, text: &str, holes: &[Hole]) {
        if self.status.is_ok() {
            self.status = self.try_write(text.as_bytes(), holes);
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.status
    }

    fn try_write(&mut self, text: &[u8], holes: &[Hole]) -> io::Result<()> {
        let mut written = 0;
        for &hole in holes {
            self.out.write_all(&text[written..hole.offset])?;
            self.fill(hole)?;
            written = hole.offset;
        }
        self.out.write_all(&text[written..])
    }

    fn fill(&mut self, Hole { entity, form, .. }: Hole) -> io::Result<()> {
        let printer = &mut self.printer;
        let streamed = printer.streamed(entity);
        if let Some(dense) = &streamed {
            stream_elements(dense, self.out)?;
        }
        let filling = self.fillings.entry((entity, form)).or_insert_with(|| {
            match &streamed {
                None => printer.write_entity(entity, form),
                Some(_) if form == Form::Untyped => {}
                Some(dense) => {
                    printer.text(" : ");
                    printer.ty(dense.ty());
                }
            }
            std::mem::take(&mut printer.out)
        });
        self.out.write_all(filling.as_bytes())
    }
}
