//! The checks of a class's own attributes (JVMS 4.7).

use super::attributes::Seen;
use super::{Checked, Checker, access, decode, first_repeated, require, tag};

impl<'c> Checker<'c> {
    pub(super) fn check_class_attributes(&mut self) -> Checked {
        let (subject, mut seen) = (self.subject, Seen::default());
        let major = subject.major;
        let mut tables = Vec::new();
        for _ in 0..self.reader.u16()? {
            let (index, length) = self.attribute_header()?;
            require!(subject, self.is_utf8(index), "Attribute name has bad constant pool index {index}");
            let name = self.text(index);
            let since = match name {
                b"SourceFile" | b"SourceDebugExtension" | b"InnerClasses" => 0,
                b"Signature" | b"EnclosingMethod" => 49,
                b"BootstrapMethods" => 51,
                b"NestHost" | b"NestMembers" => 55,
                b"Record" => 60,
                b"PermittedSubclasses" => 61,
                b"Synthetic" | b"Deprecated" => {
                    require!(
                        subject,
                        length == 0,
                        "Invalid {} classfile attribute length {length}",
                        decode(name)
                    );
                    continue;
                }
                _ => u16::MAX,
            };
            if major < since {
                self.skip_attribute(name, length, &mut seen, "")?;
                continue;
            }
            require!(subject, name != b"SourceFile" || length == 2, "Wrong SourceFile attribute length");
            require!(subject, seen.add(name), "Multiple {} attributes", decode(name));
            if let b"InnerClasses" | b"NestMembers" | b"Record" | b"PermittedSubclasses" = name {
                tables.push((name, self.reader, length));
            }
            self.check_class_attribute(name, length, &seen)?;
        }
        // The tables are only stepped over at first, and are read once every attribute is found.
        let end = self.reader;
        tables.sort_by_key(|&(name, ..)| (name.starts_with(b"P"), name));
        for (name, reader, length) in tables {
            self.reader = reader;
            match name {
                b"InnerClasses" => self.check_inner_classes()?,
                b"NestMembers" => self.check_class_list("Nest member")?,
                b"Record" => self.check_record()?,
                _ => self.check_class_list("Permitted subclass")?,
            }
            let fits = self.reader.offset() - reader.offset() == length as usize;
            require!(subject, fits || name != b"Record", "Record attribute has wrong length");
            require!(subject, fits || major < 49, "Wrong {} attribute length", decode(name));
        }
        self.reader = end;
        require!(
            subject,
            seen.has(b"BootstrapMethods") || self.last_bootstrap().is_none(),
            "Missing BootstrapMethods attribute"
        );
        Ok(())
    }

    fn check_class_attribute(&mut self, name: &[u8], length: u32, seen: &Seen<'_>) -> Checked {
        let subject = self.subject;
        match name {
            b"SourceFile" => {
                let index = self.reader.u16()?;
                require!(
                    subject,
                    self.is_utf8(index),
                    "Invalid SourceFile attribute at constant pool index {index}"
                );
            }
            b"Signature" => {
                require!(subject, length == 2, "Wrong Signature attribute length {length}");
                let index = self.reader.u16()?;
                require!(
                    subject,
                    self.is_utf8(index),
                    "Invalid constant pool index {index} in Signature attribute"
                );
            }
            b"EnclosingMethod" => {
                require!(subject, length == 4, "Wrong EnclosingMethod attribute length {length}");
                let [class, method] = self.reader.u16s()?;
                require!(subject, class != 0, "Invalid class index in EnclosingMethod attribute");
                require!(
                    subject,
                    self.is_class(class),
                    "Invalid or out-of-bounds class index in EnclosingMethod attribute"
                );
                let valid = method == 0 || self.pool.tag(method) == tag::NAME_AND_TYPE;
                require!(
                    subject,
                    valid,
                    "Invalid or out-of-bounds method index in EnclosingMethod attribute"
                );
            }
            b"NestHost" => {
                require!(
                    subject,
                    !seen.has(b"NestMembers"),
                    "Conflicting NestMembers and NestHost attributes"
                );
                require!(subject, length == 2, "Wrong NestHost attribute length");
                let host = self.reader.u16()?;
                require!(
                    subject,
                    self.is_class(host),
                    "Nest-host class_info_index {host} has bad constant type"
                );
            }
            b"BootstrapMethods" => self.check_bootstrap_methods(length)?,
            _ => {
                let conflicts = name == b"NestMembers" && seen.has(b"NestHost");
                require!(subject, !conflicts, "Conflicting NestHost and NestMembers attributes");
                let seals_final = name == b"PermittedSubclasses" && self.access & access::FINAL != 0;
                require!(subject, !seals_final, "PermittedSubclasses attribute in final class");
                self.reader.take(length as usize)?;
            }
        }
        Ok(())
    }

    /// The highest index of a bootstrap method that a constant uses.
    fn last_bootstrap(&self) -> Option<u16> {
        let dynamic =
            self.linking_constants().filter(|&(_, tag)| matches!(tag, tag::DYNAMIC | tag::INVOKE_DYNAMIC));
        dynamic.filter_map(|(index, tag)| self.pool.links(index, tag)).map(|[bootstrap]| bootstrap).max()
    }

    fn check_bootstrap_methods(&mut self, length: u32) -> Checked {
        use tag::*;
        let (subject, end) = (self.subject, self.reader.offset() + length as usize);
        require!(subject, length >= 2, "Invalid BootstrapMethods attribute length {length}");
        self.peek(length as usize)?;
        let count = self.reader.u16()?;
        require!(
            subject,
            self.last_bootstrap().is_none_or(|last| last < count),
            "Short length on BootstrapMethods"
        );
        for _ in 0..count {
            let [handle, arguments] = self.reader.u16s()?;
            require!(
                subject,
                self.pool.tag(handle) == METHOD_HANDLE,
                "bootstrap_method_index {handle} has bad constant type"
            );
            require!(
                subject,
                self.reader.offset() + 2 * usize::from(arguments) <= end,
                "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value"
            );
            for _ in 0..arguments {
                let argument = self.reader.u16()?;
                let loadable = matches!(self.pool.tag(argument), INTEGER..=STRING | METHOD_HANDLE..=DYNAMIC);
                require!(subject, loadable, "argument_index {argument} has bad constant type");
            }
        }
        require!(subject, self.reader.offset() == end, "Bad length on BootstrapMethods");
        Ok(())
    }

    fn check_class_list(&mut self, what: &str) -> Checked {
        for class in self.reader.indexes()? {
            require!(
                self.subject,
                self.is_class(class),
                "{what} class_info_index {class} has bad constant type"
            );
        }
        Ok(())
    }

    fn check_inner_classes(&mut self) -> Checked {
        let (subject, table) = (self.subject, self.reader.table::<8>()?);
        let mut rows = Vec::with_capacity(table.len());
        for row in table {
            let [inner, outer, name, flags] = super::Reader::new(row).u16s()?;
            require!(subject, self.is_class(inner), "inner_class_info_index {inner} has bad constant type");
            require!(
                subject,
                outer == 0 || self.is_class(outer),
                "outer_class_info_index {outer} has bad constant type"
            );
            let in_array = self.pool.class_bytes(outer).is_some_and(|outer| outer.starts_with(b"["));
            let refused = in_array && subject.rules.release.refuses_array_as_outer_class();
            require!(subject, !refused, "Outer class is an array class");
            require!(
                subject,
                name == 0 || self.is_utf8(name),
                "inner_name_index {name} has bad constant type"
            );
            require!(subject, inner != outer, "Class is both outer and inner class");
            rows.push([inner, outer, name, subject.nested_class_modifiers(flags)?]);
        }
        require!(
            subject,
            subject.major < 49 || first_repeated(&rows).is_none(),
            "Duplicate entry in InnerClasses attribute"
        );
        Ok(())
    }

    fn check_record(&mut self) -> Checked {
        let subject = self.subject;
        for _ in 0..self.reader.u16()? {
            let [name, descriptor, attributes] = self.reader.u16s()?;
            require!(
                subject,
                self.is_utf8(name),
                "Invalid constant pool index {name} for name in Record attribute"
            );
            self.check_field_name(name)?;
            require!(
                subject,
                self.is_utf8(descriptor),
                "Invalid constant pool index {descriptor} for descriptor in Record attribute"
            );
            self.check_field_type(name, descriptor)?;
            let mut seen = Seen::default();
            for _ in 0..attributes {
                let (index, length) = self.attribute_header()?;
                require!(subject, self.is_utf8(index), "Invalid Record attribute name index {index}");
                if self.text(index) == b"Signature" {
                    require!(
                        subject,
                        length == 2,
                        "Invalid Signature attribute length {length} in Record component"
                    );
                    self.check_signature_index()?;
                } else {
                    self.skip_attribute(self.text(index), length, &mut seen, " for Record component")?;
                }
            }
        }
        Ok(())
    }
}
