//! What the reader gives for known classes, and that damage never makes it or the verifier panic.

use bootlayer_modules::classfile::verifier::verify;
use bootlayer_modules::classfile::{ClassFile, Constant, Flaw, FormatError, opcode, signature};

use crate::jdk::JDKS;
use crate::mutation::{mutants, with_version};
use crate::world::World;

#[test]
fn a_class_gives_its_members_constants_and_instructions() {
    for jdk in JDKS.iter() {
        let bytes = jdk.class("Sample");
        let class = ClassFile::parse(&bytes).unwrap();
        assert_eq!((class.name(), class.super_name()), ("Sample".into(), Some("java/lang/Object".into())));
        assert_eq!(class.interfaces().collect::<Vec<_>>(), ["java/lang/Cloneable", "java/io/Serializable"]);
        assert_eq!(class.source_file().as_deref(), Some("Sample.java"));
        assert_eq!(class.nest_members().len(), if jdk.release.0 >= 11 { 2 } else { 0 });
        let constants: Vec<_> =
            class.pool().tags().filter_map(|(index, _)| class.pool().constant(index)).collect();
        assert!(constants.contains(&Constant::Long(1 << 40)));
        assert!(constants.contains(&Constant::String("é\0😀".into())));
        let factory = class.pool().method_handle(class.bootstrap_methods()[0].handle).unwrap();
        assert_eq!((factory.kind, &*factory.member.name), (6, "metafactory"));

        let method = class.methods().find(|method| method.name() == "choose").unwrap();
        assert_eq!(method.exceptions().collect::<Vec<_>>(), ["java/lang/Exception"]);
        let code = method.code().unwrap();
        let starts: Vec<_> = code.instructions().map(|instruction| instruction.offset).collect();
        for (opcode, count) in [(opcode::TABLESWITCH, 4), (opcode::LOOKUPSWITCH, 3)] {
            let switch = code.instructions().find(|instruction| instruction.opcode == opcode).unwrap();
            assert_eq!(switch.targets().filter(|target| starts.contains(target)).count(), count);
        }
        let wide = code.instructions().find(|instruction| instruction.wide).unwrap();
        assert_eq!((wide.opcode, wide.local()), (opcode::IINC, Some(1)));
        assert_eq!(code.line(wide.offset), code.line(0));
    }
}

#[test]
fn an_error_says_where_it_is() {
    let header = [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 52, 0, 2];
    assert_eq!(ClassFile::parse(&header).unwrap_err(), FormatError { offset: 10, flaw: Flaw::Truncated });
    let error = ClassFile::parse(&[&header[..], &[2]].concat()).unwrap_err();
    assert_eq!(error.to_string(), "unknown tag 2 of constant 1 at byte 10");
}

#[test]
fn descriptors_split_into_types() {
    let method = "(I[[JLa/B)C;[La/D;)La/E;";
    assert_eq!(signature::parameters(method).collect::<Vec<_>>(), ["I", "[[J", "La/B)C;", "[La/D;"]);
    assert_eq!(signature::return_type(method), Some("La/E;"));
    assert_eq!(signature::classes(method).collect::<Vec<_>>(), ["a/B)C", "a/D", "a/E"]);
    assert_eq!(["a/B", "[[La/B;", "[I"].map(signature::element_class), [Some("a/B"), Some("a/B"), None]);
    assert_eq!(["[[J", "La/B;"].map(signature::java_type), ["long[][]", "a.B"]);
}

#[test]
fn damaged_classes_never_panic() {
    let jdk = &JDKS[0];
    let (mut world, mut faults) = (World::new(jdk, &[]), 0);
    let originals = [
        jdk.class("Sample"),
        jdk.class("Flows"),
        with_version(&jdk.class("Flows"), 49, 0),
        crate::verifier::with_subroutine(),
    ];
    for (_, bytes) in originals.iter().flat_map(|original| mutants(original, 8, 1000)) {
        let Ok(class) = ClassFile::parse(&bytes) else { continue };
        let constants = class.pool().tags().filter_map(|(index, _)| class.pool().constant(index));
        std::hint::black_box((
            constants.count(),
            class.bootstrap_methods(),
            class.nest_members(),
            class.nest_host(),
        ));
        for code in class.methods().filter_map(|method| method.code()) {
            let read = code.instructions().filter_map(|one| Some((one.offset, one.opcode, one.constant()?)));
            assert!(
                code.instructions()
                    .filter_map(|one| code.constant_use(one.offset))
                    .map(|one| (one.offset, one.opcode, one.index))
                    .eq(read)
            );
        }
        faults += verify(&class, jdk.release, &mut world).len();
    }
    assert!(faults > 0);
}
