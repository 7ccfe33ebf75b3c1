//! Carries a change of value into a TOML document, touching only what differs. Comments and layout stay.

use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::{ArrayOfTables, Item, Table, TableLike};

/// `written` holds `before`, perhaps among keys that neither knows. A null counts as no value.
pub fn carry_over(written: &mut Table, before: &Value, after: &Value) -> Option<()> {
    into_table(written, before.as_object()?, after.as_object()?, false)
}

fn into_table(
    written: &mut dyn TableLike,
    before: &Map<String, Value>,
    after: &Map<String, Value>,
    inline: bool,
) -> Option<()> {
    for key in before.keys().filter(|key| after.get(*key).is_none_or(Value::is_null)) {
        written.remove(key);
    }
    for (key, new) in after {
        let old = before.get(key).unwrap_or(&Value::Null);
        if new.is_null() || new == old {
            continue;
        }
        if !written.contains_key(key) {
            written.insert(key, empty_like(new, inline));
        }
        into_item(written.get_mut(key)?, old, new)?;
    }
    Some(())
}

fn empty_like(value: &Value, inline: bool) -> Item {
    match value {
        Value::Object(_) if !inline => {
            let mut table = Table::new();
            table.set_implicit(true);
            table.into()
        }
        Value::Array(items) if !inline && items.first().is_some_and(Value::is_object) => toml_edit::array(),
        _ => toml_edit::value(false),
    }
}

fn into_item(slot: &mut Item, old: &Value, new: &Value) -> Option<()> {
    let inline = slot.is_value();
    if let (Some(table), Value::Object(after)) = (slot.as_table_like_mut(), new) {
        return into_table(table, old.as_object().unwrap_or(&Map::new()), after, inline);
    }
    if let (Item::ArrayOfTables(tables), Value::Array(after)) = (&mut *slot, new) {
        return into_tables(tables, old.as_array().map_or(&[], Vec::as_slice), after);
    }
    let mut value = new.serialize(toml_edit::ser::ValueSerializer::new()).ok()?;
    if let Some(written) = slot.as_value() {
        *value.decor_mut() = written.decor().clone();
    }
    *slot = value.into();
    Some(())
}

/// A table that takes another's place is a change of it. New ones go last.
fn into_tables(tables: &mut ArrayOfTables, before: &[Value], after: &[Value]) -> Option<()> {
    let labels = |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>();
    let mut goes = vec![false; tables.len()];
    for run in similar::capture_diff_slices(similar::Algorithm::Myers, &labels(before), &labels(after)) {
        let mut coming = after[run.new_range()].iter();
        for index in run.old_range() {
            match coming.next() {
                Some(new) => carry_over(tables.get_mut(index)?, &before[index], new)?,
                None => *goes.get_mut(index)? = true,
            }
        }
        for new in coming {
            let mut table = Table::new();
            carry_over(&mut table, &Map::new().into(), new)?;
            tables.push(table);
        }
    }
    let mut goes = goes.into_iter();
    tables.retain(|_| goes.next() != Some(true));
    Some(())
}
