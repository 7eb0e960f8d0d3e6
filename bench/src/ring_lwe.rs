//! The key exchange of BCNS15, beside any builds of its authors' code that the user names.

use std::array::from_fn;
use std::ffi::{c_int, c_void};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use libloading::Library;
use ring_lwe_spec::{A, decaps, encaps, key_gen};

use crate::sampling::{Case, CpuClock, Meter, fresh};

type Element = [u32; 1024];
/// A hint or a key.
type Bits = [u64; 16];

/// The columns are Alice's first step, Bob's step, and Alice's second.
pub fn cases<'a>(libraries: &[PathBuf]) -> Result<Vec<Case<'a>>> {
    let mut cases = vec![Case::new("ring-lwe", "ours", || {
        let (seed, coins, mut clocks) = (fresh(), fresh(), CpuClock::each::<3>());
        let (b, s) = clocks[0].charge(|| key_gen(&seed));
        let (reply, key) = clocks[1].charge(|| encaps(&b, &coins))?;
        ensure!(clocks[2].charge(|| decaps(s, &reply.element, &reply.hint))? == key);
        Ok(clocks.iter().map(CpuClock::microseconds).collect())
    })];
    for path in libraries {
        let unusable = || format!("cannot use {} as the authors' code", path.display());
        let mut theirs = Theirs::load(path).with_context(unusable)?;
        theirs.agree_with_ours().with_context(unusable)?;
        let name = format!("rlwekex, {}", path.display());
        cases.push(Case::new("ring-lwe", &name, move || {
            let mut clocks = CpuClock::each::<3>();
            let (b, s) = clocks[0].charge(|| theirs.generate())?;
            let (element, hint, key) = clocks[1].charge(|| theirs.bob(&b))?;
            ensure!(clocks[2].charge(|| theirs.alice(&element, &s, &hint))? == key);
            Ok(clocks.iter().map(CpuClock::microseconds).collect())
        }));
    }
    Ok(cases)
}

/// A shared library with the functions of dstebila/rlwekex. Each gives 1 for success.
struct Theirs {
    generate: unsafe extern "C" fn(&Element, &mut Element, &mut Element, *mut c_void) -> c_int,
    bob: unsafe extern "C" fn(&Element, &Element, &mut Bits, &mut Bits, *mut c_void) -> c_int,
    alice: unsafe extern "C" fn(&Element, &Element, &Bits, &mut Bits, *mut c_void) -> c_int,
    /// Their `FFT_CTX`, which is four pointers.
    context: Box<[usize; 4]>,
    _library: Library,
}

// SAFETY: the user vouches for the library. The types are those of its headers, it stays loaded
// as long as its functions are held, and the context is set up before any other call.
#[expect(unsafe_code)]
impl Theirs {
    fn load(path: &Path) -> Result<Self> {
        // A bare name would be looked for among the system's libraries.
        let library = unsafe { Library::new(path.canonicalize()?)? };
        let mut theirs = unsafe {
            Self {
                generate: *library.get(b"rlwe_kex_generate_keypair")?,
                bob: *library.get(b"rlwe_kex_compute_key_bob")?,
                alice: *library.get(b"rlwe_kex_compute_key_alice")?,
                context: Box::default(),
                _library: library,
            }
        };
        let init: unsafe extern "C" fn(*mut c_void) -> c_int =
            unsafe { *theirs._library.get(b"FFT_CTX_init")? };
        ensure!(unsafe { init(theirs.context()) } == 1);
        Ok(theirs)
    }

    fn context(&mut self) -> *mut c_void {
        self.context.as_mut_ptr().cast()
    }

    fn generate(&mut self) -> Result<(Element, Element)> {
        let (mut b, mut s) = ([0; 1024], [0; 1024]);
        ensure!(unsafe { (self.generate)(&A, &mut s, &mut b, self.context()) } == 1);
        Ok((b, s))
    }

    /// His element, the hint and the key.
    fn bob(&mut self, b: &Element) -> Result<(Element, Bits, Bits)> {
        let ((element, s), mut hint, mut key) = (self.generate()?, [0; 16], [0; 16]);
        ensure!(unsafe { (self.bob)(b, &s, &mut hint, &mut key, self.context()) } == 1);
        Ok((element, hint, key))
    }

    fn alice(&mut self, element: &Element, s: &Element, hint: &Bits) -> Result<Bits> {
        let mut key = [0; 16];
        ensure!(unsafe { (self.alice)(element, s, hint, &mut key, self.context()) } == 1);
        Ok(key)
    }

    /// Runs an exchange with our code in each role, so that both are known to do the same work.
    fn agree_with_ours(&mut self) -> Result<()> {
        let words = |bytes: &[u8]| from_fn(|i| u32::from_be_bytes(bytes.as_chunks().0[i]));
        let element_bytes = |element: Element| element.map(u32::to_be_bytes).concat();
        let bits_bytes = |bits: Bits| bits.map(u64::to_le_bytes).concat();

        let (b, s) = key_gen(&fresh());
        let (element, hint, key) = self.bob(&words(&b))?;
        let as_alice =
            decaps(s, &element_bytes(element), &bits_bytes(hint))?[..] == bits_bytes(key);

        let (b, s) = self.generate()?;
        let (reply, key) = encaps(&element_bytes(b), &fresh())?;
        let hint = from_fn(|i| u64::from_le_bytes(reply.hint.as_chunks().0[i]));
        let as_bob = key[..] == bits_bytes(self.alice(&words(&reply.element), &s, &hint)?);
        ensure!(as_alice && as_bob, "its keys are not ours");
        Ok(())
    }
}
