//! `solve`, and the table that it returns.

use std::io::Cursor;
use std::path::PathBuf;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::SchemaRef;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyCapsule;
use umpire::tools::{Label, TestInput, label};

use crate::arguments::{choice, options};
use crate::columns::batch;
use crate::running::{interruptibly, warn};

const LABELS: [(&str, Label); 3] = [("input", Label::Input), ("draws", Label::Draws), ("moves", Label::Moves)];

/// Solves every case of a test set, and returns the table of `umpire solve --format csv`.
///
/// `source` is the path of a file, which may end in .gz or .zst, or else the set's text as bytes.
/// `labels` adds columns, as `--with` does: any of "input", "draws" and "moves".
/// `threads` is the number of workers; 0 is one for each core.
/// `timeout` is the seconds after which one case is unknown; None or 0 is no limit.
///
/// Raises ValueError for a fault in the set, and OSError if the file cannot be read.
#[pyfunction]
#[pyo3(
    signature = (source, labels = Vec::new(), *, threads = 0, timeout = 10.0),
    text_signature = "(source, labels=(), *, threads=0, timeout=10.0)"
)]
pub fn solve(source: &Bound<'_, PyAny>, labels: Vec<String>, threads: i128, timeout: Option<f64>) -> PyResult<Table> {
    let input = if let Ok(text) = source.extract::<PyBackedBytes>() {
        TestInput::Reader(Box::new(Cursor::new(text)))
    } else if let Ok(path) = source.extract::<PathBuf>() {
        TestInput::Path(path)
    } else {
        return Err(PyTypeError::new_err(format!("source takes a path or bytes, not {}", source.get_type().name()?)));
    };
    let labels = labels.iter().map(|name| choice("label", name, &LABELS)).collect::<PyResult<Vec<_>>>()?;
    let (table, warnings) = interruptibly(source.py(), options(threads, timeout)?, move |options| {
        let schema = batch(&[], &labels).schema();
        let mut run = label(input, &labels.clone(), options, move |rows| batch(rows, &labels))?;
        let batches = run.by_ref().collect::<Result<_, _>>()?;
        Ok((Table { schema, batches }, run.warnings().to_vec()))
    })?;
    warn(source.py(), &warnings)?;
    Ok(table)
}

/// The result of `solve`: a row for each case, held in memory as Arrow columns.
///
/// Pass it to `polars.DataFrame` or `pyarrow.table`, or name it in a DuckDB query, as often as you like.
#[pyclass(frozen, module = "umpire")]
pub struct Table {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

#[pymethods]
impl Table {
    /// A new stream of all the rows, which shares the table's memory. The interface lets a requested schema be ignored.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let reader = RecordBatchIterator::new(self.batches.clone().into_iter().map(Ok), self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), c"arrow_array_stream")
    }

    /// The names of the columns.
    #[getter]
    fn columns(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn __repr__(&self) -> String {
        format!("<umpire.Table of length {}: {}>", self.__len__(), self.columns().join(", "))
    }
}
