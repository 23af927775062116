"""The loops of matrix_product.mlir."""


def main(n: int) -> None:
    a: list[list[float]] = [[float(i + j) for j in range(n)] for i in range(n)]
    c: list[list[float]] = [[0.0] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            for k in range(n):
                c[i][j] += a[i][k] * a[k][j]
    print(c[1][2])


main(250)
