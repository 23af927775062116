"""Arguments and results, natively and in the interpreter."""

import gc
import resource

import numpy as np
import pytest

import laminir


@pytest.fixture(params=["native", "interpreter"])
def function(request):
    """Makes a callable of the text of `@main`."""
    if request.param == "native":
        return lambda text: laminir.parse(text).compile().main
    return lambda text: laminir.parse(text).interpret


def identity(type_):
    return f"func.func @main(%x: {type_}) -> {type_} {{ return %x : {type_} }}"


def doubling(type_):
    return f"""func.func @main(%m: {type_}) {{
      linalg.add ins(%m, %m : {type_}, {type_}) outs(%m : {type_})
      return
    }}"""


def address_of(type_):
    text = f"""func.func @main(%m: {type_}) -> index {{
      %address = memref.extract_aligned_pointer_as_index %m : {type_} -> index
      return %address : index
    }}"""
    return laminir.parse(text).compile().main


def views(array):
    """Arrays with the elements of `array`, which has two dimensions, in other layouts."""
    rows, columns = array.shape
    unaligned = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    records = np.zeros(array.shape, [("pad", np.uint8), ("number", array.dtype)])
    layouts = [
        np.zeros_like(array),
        np.zeros((columns, rows), array.dtype).T,
        np.zeros((rows * 2, columns * 3), array.dtype)[::2, ::3],
        np.zeros_like(array)[::-1, ::-1],
        np.zeros(array.shape, array.dtype.newbyteorder()),
        unaligned,
        records["number"],
    ]
    for view in layouts:
        view[...] = array
    return layouts


MATRIX = np.arange(6, dtype=np.float32).reshape(2, 3)
STRIDED = "memref<?x?xf32, strided<[?, ?], offset: ?>>"


@pytest.mark.parametrize(
    ("type_", "given", "expected"),
    [
        ("i1", True, True),
        ("i8", -3, -3),
        ("i8", 255, -1),
        ("ui8", 255, 255),
        ("i64", -(2**63), -(2**63)),
        ("ui64", 2**64 - 1, 2**64 - 1),
        ("index", np.int32(5), 5),
        ("f16", 1.5, 1.5),
        ("f32", 0.1, float(np.float32(0.1))),
        ("f64", 2, 2.0),
    ],
)
def test_numbers(function, type_, given, expected):
    result = function(identity(type_))(given)
    assert result == expected and type(result) is type(expected)


@pytest.mark.parametrize(
    ("element", "dtype"),
    [
        ("i1", bool),
        ("i8", np.int8),
        ("ui16", np.uint16),
        ("index", np.int64),
        ("f16", np.float16),
        ("f64", np.float64),
        ("complex<f32>", np.complex64),
    ],
)
@pytest.mark.parametrize("shape", [(), (0,), (1,), (2, 3)])
def test_tensors(function, element, dtype, shape):
    array = np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(dtype)
    result = function(identity(f"tensor<{'?x' * len(shape)}{element}>"))(array)
    assert result.dtype == dtype and np.array_equal(result, array)
    assert not np.shares_memory(result, array)


def test_a_tensor_may_have_any_layout(function):
    call = function(identity("tensor<2x?xf32>"))
    for view in views(MATRIX):
        assert np.array_equal(call(view), MATRIX)
    assert np.array_equal(call(np.broadcast_to(np.float32(7), (2, 5))), np.full((2, 5), 7))
    assert np.array_equal(call([[1], [2.5]]), [[1], [2.5]])


@pytest.mark.parametrize(
    "type_",
    [
        "memref<2x3xf32>",
        "memref<?x?xf32>",
        STRIDED,
        "memref<2x3xf32, strided<[1, 2]>>",
        "memref<2x3xf32, strided<[10, 2], offset: 5>>",
        "memref<?x?xf32, strided<[?, 1]>>",
    ],
)
def test_writes_reach_an_array_of_any_layout(function, type_):
    call = function(doubling(type_))
    for view in views(MATRIX):
        assert call(view) is None
        assert np.array_equal(view, 2 * MATRIX)


def test_an_array_is_not_copied_where_its_layout_is_admitted():
    contiguous, *strided = views(MATRIX)[:4]
    assert address_of("memref<?x3xf32>")(contiguous) == contiguous.ctypes.data
    for view in strided:
        assert address_of(STRIDED)(view) == view.ctypes.data
        assert address_of("memref<?x3xf32>")(view) != view.ctypes.data


@pytest.mark.parametrize(
    ("type_", "given", "exception", "message"),
    [
        ("i8", 256, OverflowError, "cannot hold 256"),
        ("ui8", -1, OverflowError, "cannot hold -1"),
        ("i32", 1.5, TypeError, "given a float"),
        ("f32", "1", TypeError, "given a str"),
        ("tensor<2x3xf32>", MATRIX.astype(np.float64), TypeError, "float64 and not float32"),
        ("tensor<2x3xf32>", MATRIX.T, ValueError, r"shape \(3, 2\)"),
        ("tensor<?xf32>", MATRIX, ValueError, r"shape \(2, 3\)"),
        ("tensor<?xf32>", None, TypeError, "object"),
        ("tensor<?xi32>", [1.5], TypeError, "float64"),
        ("tensor<?xi8>", [300], TypeError, "300"),
        ("tensor<?xi7>", [1], TypeError, "no dtype"),
    ],
)
def test_a_wrong_argument_is_named(function, type_, given, exception, message):
    with pytest.raises(exception, match=rf"argument 0 \(%x\) of @main .*{message}"):
        function(identity(type_))(given)


def test_the_number_of_arguments_and_the_name_are_checked():
    module = laminir.parse(identity("i8"))
    with pytest.raises(TypeError, match="takes 1 arguments, but is given 2"):
        module.compile()["main"](1, 2)
    with pytest.raises(AttributeError, match="no public function 'mian'"):
        module.compile().mian(1)
    with pytest.raises(laminir.Error, match="did you mean 'main'"):
        module.interpret(1, entry="mian")


def test_dynamic_sizes_must_agree(function):
    call = function("""
    func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x3xf32>, %bias: tensor<?x?xf32>) -> tensor<?x3xf32> {
      %first = arith.constant 0 : index
      %rows = tensor.dim %a, %first : tensor<?x?xf32>
      %empty = tensor.empty(%rows) : tensor<?x3xf32>
      %start = linalg.copy ins(%bias : tensor<?x?xf32>) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
      %c = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x3xf32>) outs(%start : tensor<?x3xf32>) -> tensor<?x3xf32>
      return %c : tensor<?x3xf32>
    }""")  # noqa: E501
    square = MATRIX[:, :2]
    assert np.array_equal(call(square, MATRIX, MATRIX), square @ MATRIX + MATRIX)
    with pytest.raises(ValueError, match=r"\(%b\).* size 2 in dimension 0.* 3 to match .*\(%a\)"):
        call(MATRIX, MATRIX, MATRIX)
    with pytest.raises(ValueError, match=r"\(%bias\).* size 1 in dimension 0"):
        call(square, MATRIX, MATRIX[:1])
    with pytest.raises(ValueError, match=r"\(%bias\).* must have 3 to match the code"):
        call(square, MATRIX, square)


COPYING = """
func.func private @copy(%from: memref<?x?xf32>, %to: memref<?x?xf32>) {
  memref.copy %from, %to : memref<?x?xf32> to memref<?x?xf32>
  return
}
func.func @main(%from: memref<?x?xf32>, %to: memref<2x2xf32>) {
  %view = memref.cast %to : memref<2x2xf32> to memref<?x?xf32>
  call @copy(%from, %view) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
  return
}"""


def test_only_what_is_written_must_be_writable(function):
    call = function(COPYING)
    frozen = np.frombuffer(bytes(MATRIX[:, :2].copy()), np.float32).reshape(2, 2)
    target = np.zeros((2, 2), np.float32)
    call(frozen, target)
    assert np.array_equal(target, frozen)
    for unwritable in (frozen, [[0, 0], [0, 0]]):
        with pytest.raises(ValueError, match=r"\(%to\) .* must be a writable array"):
            call(target, unwritable)


def test_a_copy_never_hides_an_overlap(function):
    call = function(COPYING)
    square = np.arange(4, dtype=np.float32).reshape(2, 2)
    with pytest.raises(ValueError, match="overlap"):
        call(square.T, square)
    wide = np.arange(8, dtype=np.float32).reshape(2, 4)
    call(wide[:, ::2], wide[:, 1::2])
    assert wide.tolist() == [[0, 0, 2, 2], [4, 4, 6, 6]]


def test_a_tensor_keeps_its_value_while_its_memory_is_written(function):
    call = function("""func.func @main(%t: tensor<1xf32>, %m: memref<1xf32>) -> f32 {
      %first = arith.constant 0 : index
      %seven = arith.constant 7.0 : f32
      memref.store %seven, %m[%first] : memref<1xf32>
      %old = tensor.extract %t[%first] : tensor<1xf32>
      return %old : f32
    }""")
    array = np.ones(1, np.float32)
    assert call(array, array) == 1 and array[0] == 7


def test_results_outlive_the_code(function):
    call = function("""
    memref.global "private" constant @table : memref<2xi32> = dense<[4, 5]>
    func.func @main() -> (memref<2xi32>, memref<1xi32, strided<[1], offset: 1>>, memref<2xi32>, f32) {
      %table = memref.get_global @table : memref<2xi32>
      %new = memref.alloc() : memref<2xi32>
      memref.copy %table, %new : memref<2xi32> to memref<2xi32>
      %part = memref.subview %new[1] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1], offset: 1>>
      %half = arith.constant 0.5 : f32
      return %new, %part, %table, %half : memref<2xi32>, memref<1xi32, strided<[1], offset: 1>>, memref<2xi32>, f32
    }""")  # noqa: E501
    new, part, table, half = call()
    del call, new
    gc.collect()
    table[0] = 9
    assert (part.tolist(), table.tolist(), half) == ([5], [9, 5], 0.5)


FILLING = """func.func @main(%is_fine: i1) -> memref<?xi8> {
  %size = arith.constant 16777216 : index
  %one = arith.constant 1 : i8
  %buffer = memref.alloc(%size) : memref<?xi8>
  linalg.fill ins(%one : i8) outs(%buffer : memref<?xi8>)
  cf.assert %is_fine, "it is not fine"
  return %buffer : memref<?xi8>
}"""


def test_buffers_are_freed_and_used_again_also_when_a_call_fails():
    call = laminir.parse(FILLING).compile().main
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for _ in range(32):
        assert call(True)[-1] == 1
        with pytest.raises(laminir.Error, match="it is not fine") as raised:
            call(False)
    assert raised.value.location.line == 6
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 1.1 * before + 100_000


def test_printing(function, capfd):
    function('func.func @main() { vector.print str "é\\n" return }')()
    assert capfd.readouterr().out == "é\n"


def test_the_interpreter_finds_undefined_behaviour():
    module = laminir.parse("""func.func @main(%m: memref<?xf32>, %i: index) -> f32 {
      %x = memref.load %m[%i] : memref<?xf32>
      return %x : f32
    }""")
    assert module.interpret([1, 2], 1) == 2
    with pytest.raises(laminir.Error, match="memref.load") as raised:
        module.interpret([1, 2], 2)
    assert raised.value.location.line == 2
    with pytest.raises(laminir.Error, match="limit of 1 steps"):
        module.interpret([1, 2], 1, max_steps=1)
