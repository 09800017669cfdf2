//! What displays as a name reads back from it.

use queens::{Method, Simd, Square};

#[test]
fn methods_and_instruction_sets_are_read_as_people_type_them() {
    let forms = |name: &str| [name.into(), format!(" {}\n", name.to_uppercase())];
    for &method in Method::ALL {
        assert_eq!(forms(method.name()).map(|text| text.parse().ok()), [Some(method); 2]);
    }
    for &simd in Simd::ALL {
        assert_eq!(forms(simd.name()).map(|text| text.parse().ok()), [Some(simd); 2]);
    }
    assert_eq!("color-split".parse().ok(), Some(Method::ColourSplit));
    assert!("bit".parse::<Method>().unwrap_err().to_string().contains("bits, bitmask"));
    assert!("avx".parse::<Simd>().unwrap_err().to_string().contains("avx512, avx2"));
}

#[test]
fn a_square_is_read_as_it_displays() {
    let square = Square::new(3, 1);
    for text in [&square.to_string(), "4,2", " 4, 2 "] {
        assert_eq!(text.parse().ok(), Some(square), "{text}");
    }
    for text in ["", "4", "4,", "0,2", "4,0", "-4,2", "4,2,1", "4 2", "b4"] {
        assert!(text.parse::<Square>().unwrap_err().to_string().contains("from 1"), "{text}");
    }
}
