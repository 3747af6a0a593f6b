//! The checks of the attributes of fields and methods (JVMS 4.7), and what all attributes share.

use smallvec::SmallVec;

use super::body::Variables;
use super::{Checked, Checker, decode, format_error, require, tag};

/// The attributes met so far in one table, of those that may appear only once.
#[derive(Default)]
pub(super) struct Seen<'c>(SmallVec<&'c [u8], 8>);

impl<'c> Seen<'c> {
    pub fn has(&self, name: &[u8]) -> bool {
        self.0.contains(&name)
    }

    /// Notes the name, and says whether it is new.
    pub fn add(&mut self, name: &'c [u8]) -> bool {
        let is_new = !self.has(name);
        self.0.push(name);
        is_new
    }
}

impl<'c> Checker<'c> {
    #[inline(always)]
    pub(super) fn attribute_header(&mut self) -> Checked<(u16, u32)> {
        Ok((self.reader.u16()?, self.reader.u32()?))
    }

    /// Steps over an attribute whose content is not checked. `of` ends the message for a second copy.
    pub(super) fn skip_attribute(
        &mut self,
        name: &'c [u8],
        length: u32,
        seen: &mut Seen<'c>,
        of: &str,
    ) -> Checked {
        let single = match name {
            b"RuntimeVisibleAnnotations" | b"RuntimeVisibleTypeAnnotations" => true,
            b"RuntimeInvisibleAnnotations" | b"RuntimeInvisibleTypeAnnotations" => true,
            b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations" => {
                of == " for method"
            }
            b"AnnotationDefault" => of == " for method",
            _ => false,
        };
        if single && self.subject.major >= 49 {
            require!(self.subject, seen.add(name), "Multiple {} attributes{of}", decode(name));
        }
        self.reader.take(length as usize)?;
        Ok(())
    }

    pub(super) fn check_signature_index(&mut self) -> Checked {
        let index = self.reader.u16()?;
        require!(
            self.subject,
            self.is_utf8(index),
            "Invalid Signature attribute at constant pool index {index}"
        );
        Ok(())
    }

    /// `constant_type` is the descriptor of a static field: only those have an initial value.
    pub(super) fn check_field_attributes(&mut self, count: u16, constant_type: Option<&[u8]>) -> Checked {
        let (subject, mut seen) = (self.subject, Seen::default());
        for _ in 0..count {
            let (index, length) = self.attribute_header()?;
            require!(subject, self.is_utf8(index), "Invalid field attribute index {index}");
            match (self.text(index), constant_type) {
                (name @ b"ConstantValue", Some(descriptor)) => {
                    require!(subject, seen.add(name), "Duplicate ConstantValue attribute");
                    require!(subject, length == 2, "Invalid ConstantValue field attribute length {length}");
                    self.check_initial_value(descriptor)?;
                }
                (name @ (b"Synthetic" | b"Deprecated"), _) => {
                    require!(
                        subject,
                        length == 0,
                        "Invalid {} field attribute length {length}",
                        decode(name)
                    );
                }
                (name @ b"Signature", _) if subject.major >= 49 => {
                    require!(subject, seen.add(name), "Multiple Signature attributes for field");
                    require!(subject, length == 2, "Wrong size {length} for field's Signature attribute");
                    self.check_signature_index()?;
                }
                (name, _) => self.skip_attribute(name, length, &mut seen, " for field")?,
            }
        }
        Ok(())
    }

    fn check_initial_value(&mut self, descriptor: &[u8]) -> Checked {
        let (subject, index) = (self.subject, self.reader.u16()?);
        let in_range = (1..self.pool.count()).contains(&index);
        require!(subject, in_range, "Bad initial value index {index} in ConstantValue attribute");
        let found = self.pool.tag(index);
        let wanted = match descriptor {
            b"J" => tag::LONG,
            b"F" => tag::FLOAT,
            b"D" => tag::DOUBLE,
            [b'L', ..] => {
                let is_string = found == tag::STRING && descriptor == b"Ljava/lang/String;";
                require!(subject, is_string, "Bad string initial value");
                found
            }
            [b'[', ..] => return Err(subject.fault(format_args!("Unable to set initial value {index}"))),
            _ => tag::INTEGER,
        };
        require!(subject, found == wanted, "Inconsistent constant value type");
        Ok(())
    }

    /// `slots` is the size of the method's parameters, with its receiver.
    pub(super) fn check_method_attributes(
        &mut self,
        count: u16,
        has_body: bool,
        slots: usize,
        variables: &mut Variables,
    ) -> Checked {
        let (subject, mut seen) = (self.subject, Seen::default());
        let mut has_code = false;
        for _ in 0..count {
            let (index, length) = self.attribute_header()?;
            require!(subject, self.is_utf8(index), "Invalid method attribute name index {index}");
            match self.text(index) {
                b"Code" => {
                    require!(subject, has_body, "Code attribute in native or abstract methods");
                    require!(subject, !has_code, "Multiple 'Code' attributes");
                    has_code = true;
                    self.check_code(length, slots, variables)?;
                }
                b"Exceptions" => {
                    let classes = self.reader.indexes()?;
                    let size = 2 + 2 * classes.len();
                    for class in classes {
                        require!(
                            subject,
                            self.is_class(class),
                            "Exception name has bad type at constant pool {class}"
                        );
                    }
                    require!(subject, length as usize == size, "Exceptions attribute has wrong length");
                }
                name @ b"MethodParameters" => {
                    require!(subject, seen.add(name), "Multiple MethodParameters attributes");
                    let size = 4 * u32::from(self.reader.u8()?);
                    if length != size + 1 {
                        let message = format!(
                            "Invalid MethodParameters method attribute length {length} in class file"
                        );
                        return Err(format_error(message));
                    }
                    self.reader.take(size as usize)?;
                }
                name @ (b"Synthetic" | b"Deprecated") => {
                    require!(
                        subject,
                        length == 0,
                        "Invalid {} method attribute length {length}",
                        decode(name)
                    );
                }
                name @ b"Signature" if subject.major >= 49 => {
                    require!(subject, seen.add(name), "Multiple Signature attributes for method");
                    require!(subject, length == 2, "Invalid Signature attribute length {length}");
                    self.check_signature_index()?;
                }
                name => self.skip_attribute(name, length, &mut seen, " for method")?,
            }
        }
        require!(
            subject,
            has_code || !has_body,
            "Absent Code attribute in method that is not native or abstract"
        );
        if has_code { self.check_variables(variables) } else { Ok(()) }
    }
}
