//! HDF5 files in memory, and the calls that the `hdf5` crate lacks.
//!
//! HDF5 never touches the disk: it recovers badly from a full one, and its locks fail on cluster
//! file systems.

use hdf5::types::VarLenUnicode;
use hdf5::{Dataset, File, Group, H5Type, Location, Result};
use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::sync::atomic::{AtomicU64, Ordering};

// Declared here, not taken from the `-sys` crate, for the reason in build.rs. Identifiers have 64 bits
// from HDF5 1.10 on, and the calls below do not compile with an older one.
unsafe extern "C" {
    fn H5Fget_file_image(file: i64, buffer: *mut c_void, length: usize) -> isize;
    fn H5Pset_file_image(list: i64, buffer: *mut c_void, length: usize) -> c_int;
    fn H5Fopen(name: *const c_char, flags: c_uint, list: i64) -> i64;
}

const READ_ONLY: c_uint = 0;

#[link(name = "hdf5_hl")]
unsafe extern "C" {
    fn H5DSset_scale(scale: i64, name: *const c_char) -> c_int;
    fn H5DSattach_scale(dataset: i64, scale: i64, axis: c_uint) -> c_int;
    fn H5DSset_label(dataset: i64, axis: c_uint, label: *const c_char) -> c_int;
}

/// Makes a call under the crate's lock on the library. A negative status is an error.
fn call<T: Into<i64>>(what: &str, call: impl FnOnce() -> T) -> Result<i64> {
    let status = hdf5::sync::sync(call).into();
    if status < 0 { Err(format!("{what} failed").into()) } else { Ok(status) }
}

/// HDF5 wants a name that no file, on disk or open, has.
fn unused_name() -> String {
    static FILES: AtomicU64 = AtomicU64::new(0);
    format!("/dev/null/playout-{}", FILES.fetch_add(1, Ordering::Relaxed))
}

/// The bytes of the HDF5 file that `fill` builds.
pub(super) fn build(fill: impl FnOnce(&File) -> Result<()>) -> Result<Vec<u8>> {
    let file = File::with_options()
        .with_fapl(|access| access.core_options(1 << 20, false).libver_earliest())
        .create(unused_name())?;
    fill(&file)?;
    file.flush()?;
    let copy = |buffer: *mut u8, length: usize| {
        // SAFETY: the file is open, and the buffer is null or holds `length` bytes.
        call("H5Fget_file_image", || unsafe { H5Fget_file_image(file.id(), buffer.cast(), length) } as i64)
    };
    let mut image = vec![0; copy(std::ptr::null_mut(), 0)? as usize];
    copy(image.as_mut_ptr(), image.len())?;
    Ok(image)
}

pub(super) fn open(image: &[u8]) -> Result<File> {
    let access = hdf5::plist::FileAccess::build().core_filebacked(false).finish()?;
    let bytes = image.as_ptr().cast_mut().cast();
    // SAFETY: the list is open, and the call only copies the `image.len()` bytes.
    call("H5Pset_file_image", || unsafe { H5Pset_file_image(access.id(), bytes, image.len()) })?;
    let name = c_text(&unused_name());
    // The crate's builder would copy the settings that it knows, and leave the image behind.
    // SAFETY: the name ends in a zero, and the list is open.
    let id = call("H5Fopen", || unsafe { H5Fopen(name.as_ptr(), READ_ONLY, access.id()) })?;
    // SAFETY: the identifier is that of a file, and nothing else owns it.
    unsafe { hdf5::from_id(id) }
}

/// Makes `scale` a dimension scale.
pub(super) fn make_scale(scale: &Dataset, name: &str) -> Result<()> {
    let name = c_text(name);
    // SAFETY: the dataset is open, and the name ends in a zero.
    call("H5DSset_scale", || unsafe { H5DSset_scale(scale.id(), name.as_ptr()) }).map(drop)
}

/// Names an axis of `dataset`, and labels it by `scale`.
pub(super) fn attach_scale(dataset: &Dataset, axis: usize, scale: &Dataset, name: &str) -> Result<()> {
    let (axis, name) = (axis as c_uint, c_text(name));
    // SAFETY: both datasets are open.
    call("H5DSattach_scale", || unsafe { H5DSattach_scale(dataset.id(), scale.id(), axis) })?;
    // SAFETY: the dataset is open, and the name ends in a zero.
    call("H5DSset_label", || unsafe { H5DSset_label(dataset.id(), axis, name.as_ptr()) }).map(drop)
}

fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("the zeros are gone")
}

pub(super) fn unicode(text: &str) -> VarLenUnicode {
    text.replace('\0', "\u{fffd}").parse().expect("the zeros are gone")
}

pub(super) fn set<T: H5Type>(object: &Location, name: &str, value: &T) -> Result<()> {
    object.new_attr::<T>().create(name)?.write_scalar(value)
}

pub(super) fn set_text(object: &Location, name: &str, text: &str) -> Result<()> {
    set(object, name, &unicode(text))
}

pub(super) fn set_json(object: &Location, name: &str, value: &impl serde::Serialize) -> Result<()> {
    set_text(object, name, &serde_json::to_string(value).map_err(|error| error.to_string())?)
}

pub(super) fn get<T: H5Type>(object: &Location, name: &str) -> Result<T> {
    object.attr(name)?.read_scalar()
}

pub(super) fn get_text(object: &Location, name: &str) -> Result<String> {
    get::<VarLenUnicode>(object, name).map(|text| text.to_string())
}

pub(super) fn get_json<T: serde::de::DeserializeOwned>(object: &Location, name: &str) -> Result<T> {
    Ok(serde_json::from_str(&get_text(object, name)?).map_err(|error| format!("`{name}`: {error}"))?)
}

/// A dataset of this shape, from its values in row-major order.
pub(super) fn array<T: H5Type>(group: &Group, name: &str, shape: &[usize], values: &[T]) -> Result<Dataset> {
    let dataset = group.new_dataset::<T>().shape(shape).create(name)?;
    if !values.is_empty() {
        dataset.write_raw(values)?;
    }
    Ok(dataset)
}

pub(super) fn list<T: H5Type>(group: &Group, name: &str, values: &[T]) -> Result<Dataset> {
    array(group, name, &[values.len()], values)
}
