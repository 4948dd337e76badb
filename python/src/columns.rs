//! The crate's rows as Arrow columns.

use std::sync::{Arc, LazyLock};

use arrow_array::types::{Int16Type, Int32Type};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, Int8Array, Int16Array, Int64Array, ListArray,
    PrimitiveArray, RecordBatch, StringArray, StructArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use umpire::Verdict;
use umpire::tools::{FirstMove, Label, Labelled, Row};

/// The verdicts in the order of their discriminants, which serve as the keys of the column `verdict`.
const VERDICTS: [Verdict; 7] =
    [Verdict::Alice, Verdict::Bob, Verdict::Tie, Verdict::White, Verdict::Blue, Verdict::Draw, Verdict::Unknown];

const _: () = {
    let mut key = 0;
    while key <= Verdict::Unknown as usize {
        assert!(VERDICTS[key] as usize == key);
        key += 1;
    }
};

/// The columns of `umpire solve --format csv --with LABELS`, and a flag after each label that can be unknown.
/// Every batch with the same labels has the same schema, even one without rows.
pub fn batch(rows: &[Row], labels: &[Label]) -> RecordBatch {
    let mut columns: Vec<(&str, ArrayRef)> = vec![
        ("case", Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| row.case as i64)))),
        ("verdict", verdicts(rows)),
        ("error", no_errors(rows.len())),
        ("wall", numbers::<Int16Type>(rows, |row| row.wall.map(i16::from))),
        ("size", numbers::<Int16Type>(rows, |row| row.size.map(i16::from))),
        ("winning_move", numbers::<Int32Type>(rows, |row| row.winning_move.map(u32::cast_signed))),
    ];
    for label in labels {
        match label {
            Label::Input => {
                let lines = StringArray::from_iter_values(rows.iter().map(|row| &row.labels().input));
                columns.push(("input", Arc::new(lines)));
            }
            Label::Draws => columns.extend([
                ("draws", numbers::<Int16Type>(rows, |row| known(&row.labels().draws).map(|&draws| draws.into()))),
                ("draws_unknown", flags(rows, |row| row.labels().draws == Labelled::Unknown)),
            ]),
            Label::Moves => columns.extend([
                ("moves", moves(rows)),
                ("moves_unknown", flags(rows, |row| row.labels().moves == Labelled::Unknown)),
            ]),
            _ => unreachable!("`solve` takes no other label"),
        }
    }
    RecordBatch::try_from_iter_with_nullable(columns.into_iter().map(|(name, column)| (name, column, true)))
        .expect("every column has a value for each row")
}

fn known<T>(label: &Labelled<T>) -> Option<&T> {
    if let Labelled::Known(value) = label { Some(value) } else { None }
}

fn verdicts(rows: &[Row]) -> ArrayRef {
    static NAMES: LazyLock<ArrayRef> =
        LazyLock::new(|| Arc::new(StringArray::from_iter_values(VERDICTS.map(Verdict::name))));
    Arc::new(DictionaryArray::new(Int8Array::from_iter_values(rows.iter().map(|row| row.verdict as i8)), NAMES.clone()))
}

/// The column `error` is all null, because a bad case raises an exception. As a dictionary it takes the least room that a
/// column of text can.
fn no_errors(len: usize) -> ArrayRef {
    Arc::new(DictionaryArray::new(Int8Array::new_null(len), Arc::new(StringArray::new_null(0))))
}

/// A column of numbers. The values and the nulls are filled apart, which is quicker than Arrow's builder.
fn numbers<T: ArrowPrimitiveType>(rows: &[Row], cell: impl Fn(&Row) -> Option<T::Native>) -> ArrayRef {
    let values = rows.iter().map(|row| cell(row).unwrap_or_default()).collect();
    let has_value = BooleanBuffer::collect_bool(rows.len(), |index| cell(&rows[index]).is_some());
    Arc::new(PrimitiveArray::<T>::new(values, Some(has_value.into())))
}

fn flags(rows: &[Row], cell: impl Fn(&Row) -> bool) -> ArrayRef {
    Arc::new(BooleanArray::from(rows.iter().map(cell).collect::<Vec<_>>()))
}

/// For each row, a list of `{move, verdict, draws}`.
fn moves(rows: &[Row]) -> ArrayRef {
    let lists = || rows.iter().map(|row| known(&row.labels().moves));
    let all: Vec<&FirstMove> = lists().flatten().flatten().collect();
    let field = |name, column: ArrayRef| (Arc::new(Field::new(name, column.data_type().clone(), true)), column);
    let items = StructArray::from(vec![
        field("move", Arc::new(StringArray::from_iter_values(all.iter().map(|first| first.name)))),
        field("verdict", Arc::new(StringArray::from_iter_values(all.iter().map(|first| first.verdict.name())))),
        field("draws", Arc::new(all.iter().map(|first| first.draws.map(i16::from)).collect::<Int16Array>())),
    ]);
    Arc::new(ListArray::new(
        Arc::new(Field::new_list_field(items.data_type().clone(), true)),
        OffsetBuffer::from_lengths(lists().map(|list| list.map_or(0, Vec::len))),
        Arc::new(items),
        Some(lists().map(|list| list.is_some()).collect::<NullBuffer>()),
    ))
}
