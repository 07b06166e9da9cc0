import { defineModule } from "../object/declarations";
import { raise } from "../object/errors";
import { ValueError } from "../types/exceptions/hierarchy";

/** The part of `statistics` that is worth making fast. */
export const statisticsModule = defineModule("_statistics");

// Wichura's algorithm AS241 (1988). A table has a numerator's eight coefficients and a denominator's, highest first.
// prettier-ignore
const CENTRAL = memory.data<f64>([
  2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
  13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665,
  5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
  5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0,
]);
// prettier-ignore
const NEAR_TAIL = memory.data<f64>([
  0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
  3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835,
  1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
  0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0,
]);
// prettier-ignore
const FAR_TAIL = memory.data<f64>([
  2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
  0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103,
  2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
  0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0,
]);

function ratioOfPolynomials(table: usize, point: f64, factor: f64): f64 {
  let numerator: f64 = 0;
  let denominator: f64 = 0;
  for (let address = table; address < table + 64; address += 8) {
    numerator = numerator * point + load<f64>(address);
    denominator = denominator * point + load<f64>(address, 64);
  }
  return (numerator * factor) / denominator;
}

/** Return the value below which a normal distribution has the probability `p`. */
@method("_normal_dist_inv_cdf")
function normalQuantile(p: f64, mu: f64, sigma: f64): f64 {
  if (p <= 0 || p >= 1) return raise(ValueError, "inv_cdf undefined for these parameters");
  const offset = p - 0.5;
  if (abs(offset) <= 0.425) return mu + ratioOfPolynomials(CENTRAL, 0.180625 - offset * offset, offset) * sigma;
  const depth = sqrt(-Math.log(offset <= 0 ? p : 1 - p));
  const sign: f64 = offset < 0 ? -1 : 1;
  const isNear = depth <= 5;
  return mu + ratioOfPolynomials(isNear ? NEAR_TAIL : FAR_TAIL, depth - (isNear ? 1.6 : 5), sign) * sigma;
}
