//! The checks of a `Code` attribute and its tables. The bytecode itself is the verifier's.

use super::{Checked, Checker, Reader, decode, first_repeated, require};

/// A row of a table of local variables: start, length, name, type and slot.
type Row = [u8; 10];

/// What tells a local variable from another: name, start, length and slot.
type Identity = [u16; 4];

/// A method's local variables, which are matched up after all its attributes are read.
#[derive(Default)]
pub(super) struct Variables {
    code_length: u32,
    max_locals: u16,
    plain: Vec<Identity>,
    generic: Vec<Identity>,
}

impl<'c> Checker<'c> {
    pub(super) fn check_code(&mut self, length: u32, slots: usize, variables: &mut Variables) -> Checked {
        let (subject, start) = (self.subject, self.reader.offset());
        let ([_, max_locals], code_length) = (self.reader.u16s()?, self.reader.u32()?);
        require!(subject, slots <= max_locals.into(), "Arguments can't fit into locals");
        require!(subject, (1..=0xFFFF).contains(&code_length), "Invalid method Code length {code_length}");
        self.reader.take(code_length as usize)?;
        let within = |offset: u16| u32::from(offset) < code_length;
        for row in self.reader.table::<8>()? {
            let [start, end, handler, class] = Reader::new(row).u16s()?;
            require!(subject, start < end && within(end - 1), "Illegal exception table range");
            require!(subject, within(handler), "Illegal exception table handler");
            require!(
                subject,
                class == 0 || self.is_class(class),
                "Catch type in exception table has bad constant type"
            );
        }
        (variables.code_length, variables.max_locals) = (code_length, max_locals);
        variables.plain.clear();
        variables.generic.clear();
        let (mut has_stack_map, mut surplus) = (false, 0);
        for _ in 0..self.reader.u16()? {
            let (index, length) = self.attribute_header()?;
            require!(subject, self.is_utf8(index), "Invalid code attribute name index {index}");
            let (name, content) = (self.text(index), self.reader.offset());
            // A pattern would compare byte by byte.
            match name {
                _ if name == b"LineNumberTable" => {
                    for row in self.sized_table::<4>(length, "LineNumberTable attribute")? {
                        require!(subject, within(Reader::new(row).u16()?), "Invalid pc in LineNumberTable");
                    }
                }
                _ if name == b"LocalVariableTable" => {
                    for row in self.sized_table(length, "LocalVariableTable")? {
                        let identity = self.check_variable(row, "LocalVariableTable", variables)?;
                        variables.plain.push(identity);
                    }
                }
                _ if name == b"LocalVariableTypeTable" && subject.major >= 49 => {
                    for row in self.sized_table(length, "LocalVariableTypeTable")? {
                        let identity = self.check_variable(row, "LocalVariableTypeTable", variables)?;
                        variables.generic.push(identity);
                    }
                }
                _ => {
                    if name == b"StackMapTable" && subject.major >= 50 {
                        require!(subject, !has_stack_map, "Multiple StackMapTable attributes");
                        has_stack_map = true;
                    }
                    self.reader.take(length as usize)?;
                }
            }
            surplus += i64::from(length) - (self.reader.offset() - content) as i64;
        }
        let read = (self.reader.offset() - start) as i64;
        require!(subject, read + surplus == i64::from(length), "Code segment has wrong length");
        Ok(())
    }

    /// Reads a table that must fill its attribute.
    #[inline(always)]
    fn sized_table<const N: usize>(&mut self, length: u32, what: &str) -> Checked<&'c [[u8; N]]> {
        let count = usize::from({ self.reader }.u16()?);
        require!(self.subject, length as usize == 2 + N * count, "{what} has wrong length");
        Ok(self.reader.table()?)
    }

    pub(super) fn check_variables(&self, Variables { plain, generic, .. }: &mut Variables) -> Checked {
        let subject = self.subject;
        if plain.is_empty() {
            return Ok(());
        }
        let name = |[name, ..]: [u16; 4]| decode(self.text(name));
        if let Some(twice) = first_repeated(plain).filter(|_| subject.major >= 49) {
            return Err(subject
                .fault(format_args!("Duplicated LocalVariableTable attribute entry '{}'", name(twice))));
        }
        if generic.is_empty() {
            return Ok(());
        }
        plain.sort_unstable();
        if let Some(&row) = generic.iter().find(|row| plain.binary_search(row).is_err()) {
            let mut fault = subject.fault(format_args!("LVTT entry for '{}'", name(row)));
            fault.message += " does not match any LVT entry";
            return Err(fault);
        }
        first_repeated(generic).map_or(Ok(()), |twice| {
            Err(subject
                .fault(format_args!("Duplicated LocalVariableTypeTable attribute entry '{}'", name(twice))))
        })
    }

    #[inline(always)]
    fn check_variable(&self, row: &Row, table: &str, variables: &Variables) -> Checked<Identity> {
        let subject = self.subject;
        let [start, length, name, descriptor, slot] = Reader::new(row).u16s()?;
        require!(subject, u32::from(start) < variables.code_length, "Invalid start_pc {start} in {table}");
        let end = u32::from(start) + u32::from(length);
        require!(subject, end <= variables.code_length, "Invalid length {length} in {table}");
        require!(subject, self.is_utf8(name), "Name index {name} in {table} has bad constant type");
        require!(
            subject,
            self.is_utf8(descriptor),
            "Signature index {descriptor} in {table} has bad constant type"
        );
        self.check_field_name(name)?;
        let mut last_slot = u32::from(slot);
        if table == "LocalVariableTable" {
            self.check_field_type(name, descriptor)?;
            last_slot += u32::from(matches!(self.text(descriptor), b"J" | b"D"));
        }
        require!(subject, last_slot < variables.max_locals.into(), "Invalid index {slot} in {table}");
        Ok([name, start, length, slot])
    }
}
