//! A JSON text takes any new value, and keeps all that the change does not concern.

use super::seeded;
use crate::base::json_text::{parse, rewrite};
use proptest::prelude::*;
use serde_json::{Value, json};

const LAYOUTS: [&str; 7] = [
    r#"{"model":"x","list":["a"],"map":{"old":"off"}}"#,
    "{ \"model\": \"x\", \"list\": [\"a\", \"b\"] }\n",
    "\u{feff}{\r\n\t\"map\": { \"old\": 1.50 },\r\n\t\"list\": [\r\n\t\t\"深色\"\r\n\t]\r\n}",
    "// Top\n{\n  \"a\": 1, // One, really\n  \"list\": [/* none */],\n  \"map\": {\n    // Empty\n  },\n}\n",
    "{\n  \"a\": 1 // Last\n}",
    "{\n    \"a\": {\"b\": [1, 2]}\n  , \"c\": \"http://x\"\n}",
    "{}",
];

#[test]
fn adding_and_removing_gives_back_the_same_bytes() {
    for text in LAYOUTS {
        let original = parse(text).unwrap();
        let mut changed = original.clone();
        changed["map"]["new"] = json!("off");
        changed["list"] = [
            changed["list"].as_array().cloned().unwrap_or_default(),
            vec![json!("new")],
        ]
        .concat()
        .into();
        let written = rewrite(text, &changed).unwrap();
        assert_eq!(parse(&written).unwrap(), changed, "{written}");
        assert_eq!(
            written.trim().contains('\n'),
            text.trim().contains('\n') || text == "{}",
            "{written}"
        );
        assert_eq!(rewrite(&written, &original).unwrap(), text, "{written}");
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let key = || prop::sample::select(vec!["a", "list", "map", "old", "\"", "//"]);
    let plain = prop_oneof![key().prop_map(Value::from), (0..3).prop_map(Value::from)];
    plain.prop_recursive(3, 12, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_value_reads_back(layout in 0..LAYOUTS.len(), members in prop::collection::vec(("a|list|map|c", any_value()), 0..4)) {
        let mut wanted = parse(LAYOUTS[layout]).unwrap();
        // A property that holds comments stays when it is removed, so those are only ever changed.
        wanted.as_object_mut().unwrap().retain(|key, _| layout == 3 || key.len() > 1);
        wanted.as_object_mut().unwrap().extend(members);
        let written = rewrite(LAYOUTS[layout], &wanted).unwrap();
        prop_assert_eq!(parse(&written), Some(wanted), "{}", written);
    }
}
