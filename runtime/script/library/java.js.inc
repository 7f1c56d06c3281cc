// The Java classes that scripts commonly borrow. What is not here is refused when the script is compiled.
R"js(
var Float32Array = global.Float32Array;

function javaClass(constructor, methods, statics, parent) {
  constructor.prototype = define(Object.create(parent || Object.prototype), methods);
  return define(constructor, statics);
}
function required(result, problem) { return result === null ? fail(problem) : result; }
function notNull(value) { return required(value, 'an argument of a Java method is null'); }
// Makes the methods fail on a null, as Java's do, where JavaScript would take it for the text "null".
function refuseNulls(owner, names) {
  each(names, function(name) {
    var method = owner[name];
    owner[name] = function(a, b) { return notNull(a), notNull(b), method.apply(this, arguments); };
  });
}
function isText(value) { return typeof value === 'string' || value instanceof String; }
function toBytes(data) { return new Int8Array(data); }
function javaText(value) { return typeof value === 'number' ? native.doubleText(value) : String(value); }

// java.lang.String. As in Rhino, it has the methods of a JavaScript string that Java's lacks.
function javaString(text) {
  if (text === null) return null;
  var string = Object.create(JavaString.prototype);
  string.$text = text;
  return native.internString(text, string);
}
function JavaString(value, charset) {
  if (value instanceof Int8Array) return javaString(native.decode(value, charset || 'UTF-8'));
  return javaString(arguments.length ? String(notNull(value)) : '');
}
function cut(text, begin, end) {
  if (!(begin >= 0 && begin <= end && end <= text.length))
    fail("the range " + begin + " to " + end + " is outside the text '" + text + "'");
  return text.substring(begin, end);
}
function textOrChar(value) { return typeof value === 'number' ? String.fromCharCode(value) : String(value); }
function replaceEach(text, sought, by) {
  return sought === '' ? by + text.split('').join(by) + (text && by) : text.split(sought).join(by);
}
// As in Rhino, a JavaScript number is a Double.
function classOf(value) {
  if (value === null) return 'null';
  if (typeof value === 'boolean' || value instanceof Boolean) return 'Boolean';
  return typeof value === 'number' ? 'Double' : isBox(value) ? value.$class : isText(value) ? 'String' : 'Object';
}
function formatText() {
  var values = Array.prototype.slice.call(arguments), taken = 0;
  var locale = localeName(values[0] instanceof Locale && values.shift()), pattern = String(values.shift());
  if (values.length === 1 && Array.isArray(values[0])) values = values[0];
  return javaString(pattern.replace(/%(?:(\d+)\$)?[-+ ,(.\d]*[\s\S]?/g, function(conversion, position) {
    if (conversion === '%%' || conversion === '%n') return conversion === '%%' ? '%' : '\n';
    position = +position || ++taken;
    if (position > values.length) fail("the format '" + pattern + "' has too few arguments");
    var value = values[position - 1];
    if (value instanceof Float && !/s$/i.test(conversion)) value = +value;
    return native.format(conversion, classOf(value), javaText(value), locale);
  }));
}
function joinTexts(delimiter, list) {
  var parts = Array.isArray(list) ? list : Array.prototype.slice.call(arguments, 1);
  return javaString(parts.map(String).join(notNull(delimiter)));
}
function inPlainLocale(string, locale) {
  return /^(tr|az|lt)/.test(locale) ? notSupported('changing case in the locale ' + locale) : string.$text;
}
function ownText() { return this.$text; }
// A conversion to a primitive passes over this `toString`, as it gives an object, and takes `valueOf`.
function asJavaString() { return javaString(this.valueOf()); }
javaClass(JavaString, {
  toString: asJavaString,
  valueOf: ownText,
  toJSON: ownText,
  length: function() { return this.$text.length; },
  isEmpty: function() { return this.$text === ''; },
  charAt: function(at) { return cut(this.$text, at, at + 1).charCodeAt(0); },
  equals: function(other) { return isText(other) && this.$text === String(other); },
  equalsIgnoreCase: function(other) { return other !== null && this.$text.equalsIgnoreCase(other); },
  compareTo: function(other) { return native.compare(this.$text, String(other)); },
  compareToIgnoreCase: function(other) { return native.compare(native.fold(this.$text), native.fold(other)); },
  contains: function(part) { return this.$text.indexOf(part) >= 0; },
  startsWith: function(part, at) { return !(at < 0) && this.$text.indexOf(part, at) === (+at || 0); },
  endsWith: function(part) { return String(part) === '' || this.$text.slice(-String(part).length) === String(part); },
  indexOf: function(part, from) { return this.$text.indexOf(textOrChar(part), from); },
  lastIndexOf: function(part, from) { return from < 0 ? -1 : this.$text.lastIndexOf(textOrChar(part), from); },
  substring: function(
      begin, end) { return javaString(cut(this.$text, +begin, end === undefined ? this.$text.length : +end)); },
  concat: function(other) { return javaString(this.$text + other); },
  trim: function() { return javaString(this.$text.replace(/^[\x00- ]+|[\x00- ]+$/g, '')); },
  toUpperCase: function(locale) { return javaString(native.upper(inPlainLocale(this, locale))); },
  toLowerCase: function(locale) { return javaString(native.lower(inPlainLocale(this, locale))); },
  replace: function(sought, by) {
    if (sought instanceof RegExp) return this.$text.replace(sought, by);
    return javaString(replaceEach(this.$text, textOrChar(sought), textOrChar(by)));
  },
  replaceAll: function(pattern, by) { return javaString(native.replace(this.$text, pattern, by)); },
  replaceFirst: function(pattern, by) { return javaString(native.replace(this.$text, pattern, by, true)); },
  matches: function(pattern) { return native.matchGroups(this.$text, pattern) !== null; },
  split: function(pattern, limit) { return native.split(this.$text, pattern, limit).map(javaString); },
  getBytes: function(charset) { return native.encode(this.$text, charset || 'UTF-8'); },
  hashCode: function() { return native.hash(this.$text); }
},
          {valueOf: function(value) { return javaString(javaText(value)); }, format: formatText, join: joinTexts},
          String.prototype);
refuseNulls(JavaString.prototype, 'compareTo compareToIgnoreCase contains startsWith endsWith indexOf lastIndexOf ' +
                                      'concat replace replaceAll replaceFirst matches split');
Duktape.fin(JavaString.prototype, native.forgetString);

function StringBuilder(start) {
  this.$text = start === undefined || typeof start === 'number' ? '' : String(notNull(start));
}
function splice(builder, begin, end, text) {
  var old = builder.$text;
  cut(old, +begin, Math.min(end, old.length));
  return builder.$text = old.slice(0, begin) + text + old.slice(end), builder;
}
javaClass(StringBuilder, {
  valueOf: ownText,
  toString: asJavaString,
  length: JavaString.prototype.length,
  charAt: JavaString.prototype.charAt,
  indexOf: JavaString.prototype.indexOf,
  lastIndexOf: JavaString.prototype.lastIndexOf,
  substring: JavaString.prototype.substring,
  append: function(value) { return this.$text += javaText(value), this; },
  insert: function(at, value) { return splice(this, at, at, javaText(value)); },
  replace: function(begin, end, text) { return splice(this, begin, end, notNull(text)); },
  'delete': function(begin, end) { return splice(this, begin, end, ''); },
  deleteCharAt: function(at) { return this.charAt(at), splice(this, at, at + 1, ''); },
  setLength: function(size) { this.$text = (this.$text + repeat('\0', size - this.$text.length)).slice(0, size); },
  reverse: function() { return this.$text = native.reverse(this.$text), this; }
});

// The boxed numbers and BigDecimal keep their text, so that no digit is lost.
var boxes = define({}, {
  toString: ownText,
  valueOf: function() { return +this.$text; },
  doubleValue: function() { return +this; },
  floatValue: function() { return toFloat(this); },
  longValue: function() { return truncate(exactly(this)); },
  intValue: function() {
    return native.bigRemainder(native.bigSetScale(this.$text, 0, RoundingMode.DOWN), '4294967296') | 0;
  },
  equals: function(other) { return isBox(other) ? this.$text === other.$text : +this === other; },
  compareTo: function(other) { return native.bigCompare(this.$text, String(other)); }
});
// As in Rhino 1.7R3, `+` joins their texts, and other operators take their numbers.
Object.defineProperty(boxes, Symbol.toPrimitive, {
  value: function(hint) { return hint === 'number' ? this.valueOf() : this.$text; }
});
function toFloat(value) { return new Float32Array([+value])[0]; }
function isBox(value) { return boxes.isPrototypeOf(value); }
function box(Class, text) {
  var value = Object.create(Class.prototype);
  return value.$text = text, value;
}
function exactly(integer) {
  var fits = Math.abs(integer) < 9007199254740992 ||
             native.bigCompare(String(integer).replace('-', ''), '9007199254740992') <= 0;
  return fits ? +integer : fail(String(integer) + ' is too large for a JavaScript number');
}
function integerClass(name, bits, least, most) {
  function read(value, radix) {
    var text = isText(value) || isBox(value) ? String(value) : isFinite(value) ? truncate(value).toFixed(0) : '';
    var digits = '0123456789abcdefghijklmnopqrstuvwxyz'.slice(0, radix || 10);
    if (!new RegExp('^[-+]?[' + digits + ']+$', 'i').test(text)) fail("'" + value + "' is not an integer");
    text = native.big(digits.length === 10 ? text : exactly(standardParseInt(text, radix)));
    if (native.bigCompare(text, least) < 0 || native.bigCompare(text, most) > 0) fail(text + ' is out of range');
    return text;
  }
  function Class(value, radix) { return box(Class, read(value, radix)); }
  function writer(radix, bits) {
    return function(value, otherRadix) { return javaString(native.longText(read(value), radix || otherRadix, bits)); };
  }
  return javaClass(Class, {$class: name}, {
    valueOf: Class,
    MIN_VALUE: +least,
    MAX_VALUE: +most,
    parse: function(text, radix) { return exactly(read(String(text), radix)); },
    toString: writer(0, 0),
    toHexString: writer(16, bits),
    toOctalString: writer(8, bits),
    toBinaryString: writer(2, bits),
    compare: function(a, b) { return native.bigCompare(read(a), read(b)); },
    signum: function(value) { return native.bigCompare(read(value), 0); },
    max: function(a, b) { return Math.max(a, b); },
    min: function(a, b) { return Math.min(a, b); }
  },
                   boxes);
}
var Integer = integerClass('Integer', 32, '-2147483648', '2147483647'),
    Long = integerClass('Long', 64, '-9223372036854775808', '9223372036854775807');
var Short = integerClass('Short', 16, '-32768', '32767'), Byte = integerClass('Byte', 8, '-128', '127');
define(Short, {parseShort: Short.parse});
define(Byte, {parseByte: Byte.parse});
define(Integer, {parseInt: Integer.parse});
define(Long, {parseLong: Long.parse});

function parseDouble(text) { return required(native.parseDouble(String(text)), "'" + text + "' is not a number"); }
function Double(value) { return box(Double, native.doubleText(isText(value) ? parseDouble(value) : +value)); }
function isInfinite(value) { return Math.abs(value) === Infinity; }
// NaN is the largest, and 0 is above -0.
function compareDoubles(a, b) {
  return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : (a > b) - (a < b) || (1 / a > 1 / b) - (1 / a < 1 / b);
}
javaClass(Double, {
  $class: 'Double',
  isNaN: function() { return isNaN(this); },
  isInfinite: function() { return isInfinite(this); },
  intValue: function() { return Math.max(Integer.MIN_VALUE, Math.min(truncate(+this), Integer.MAX_VALUE)); },
  compareTo: function(other) { return compareDoubles(+this, +other); }
}, {
  valueOf: Double,
  compare: compareDoubles,
  parseDouble: parseDouble,
  isNaN: isNaN,
  isInfinite: isInfinite,
  NaN: NaN,
  POSITIVE_INFINITY: Infinity,
  NEGATIVE_INFINITY: -Infinity,
  MAX_VALUE: Number.MAX_VALUE,
  MIN_VALUE: Number.MIN_VALUE,
  toString: function(value) { return javaString(native.doubleText(+value)); }
},
          boxes);

function Float(value) { return box(Float, native.doubleText(native.floatAsWritten(+Double(value)))); }
javaClass(Float, {$class: 'Float', valueOf: function() { return toFloat(this.$text); }}, {
  valueOf: Float,
  parseFloat: function(text) { return toFloat(parseDouble(text)); },
  toString: function(value) { return javaString(Float(value).$text); }
}, Double.prototype);

// As in Rhino, a char is its code, and a text of one character may stand for it.
function codeOf(value) { return isText(value) ? String(value).charCodeAt(0) : +value; }
var Character = define({}, {
  isLetterOrDigit: function(value) { return Character.isLetter(value) || Character.isDigit(value); },
  toString: function(value) { return javaString(String.fromCharCode(codeOf(value))); }
});
each('isDigit isLetter isWhitespace toUpperCase toLowerCase', function(name) {
  Character[name] = function(value) { return native[name](codeOf(value)); }, methodNames[name] = true;
});

function parseBoolean(value) { return String(value).toLowerCase() === 'true'; }
function JavaBoolean(value) { return Object.setPrototypeOf(new Boolean(parseBoolean(value)), JavaBoolean.prototype); }
javaClass(JavaBoolean, {booleanValue: Boolean.prototype.valueOf}, {
  valueOf: JavaBoolean,
  parseBoolean: parseBoolean,
  toString: function(value) { return javaString(String(parseBoolean(value))); }
}, Boolean.prototype);
define(JavaBoolean, {TRUE: JavaBoolean(true), FALSE: JavaBoolean(false)});

function BigDecimal(value, context) {
  var text = typeof value !== 'number' ? native.big(value) : isFinite(value) ? native.bigExactly(value) : null;
  return decimal(required(text, value + ' is not a finite number'), context);
}
function decimal(text, context) {
  if (text !== null && context) text = native.bigRound(text, context.$precision, context.$mode);
  return box(BigDecimal, required(text, 'the result is a division by zero, or needs rounding'));
}
function arithmetic(operation) {
  return function(other, context) { return decimal(operation(this.$text, other.$text), context); };
}
var UNNECESSARY = 7, HALF_EVEN = 6, RoundingMode = {};
function MathContext(precision, mode) { this.$precision = precision, this.$mode = mode === undefined ? HALF_UP : mode; }
define(MathContext, {
  DECIMAL32: new MathContext(7, HALF_EVEN),
  DECIMAL64: new MathContext(16, HALF_EVEN),
  DECIMAL128: new MathContext(34, HALF_EVEN),
  UNLIMITED: new MathContext(0)
});
javaClass(BigDecimal, {
  $class: 'BigDecimal',
  add: arithmetic(native.bigAdd),
  subtract: arithmetic(native.bigSubtract),
  multiply: arithmetic(native.bigMultiply),
  remainder: arithmetic(native.bigRemainder),
  divide: function(other, how, mode) {
    if (how === undefined || how instanceof MathContext)
      return decimal(native.bigDivide(this.$text, other.$text, how && how.$precision, how && how.$mode));
    if (mode === undefined) mode = how, how = this.scale();
    return decimal(native.bigQuotient(this.$text, other.$text, how, mode));
  },
  setScale: function(
      scale, mode) { return decimal(native.bigSetScale(this.$text, scale, mode === undefined ? UNNECESSARY : mode)); },
  round: function(context) { return decimal(this.$text, context); },
  pow: function(exponent) { return decimal(native.bigPower(this.$text, exponent)); },
  scaleByPowerOfTen: function(places) { return decimal(native.bigTimesPowerOfTen(this.$text, places)); },
  movePointRight: function(places) { return decimal(native.bigMovePoint(this.$text, places)); },
  movePointLeft: function(places) { return this.movePointRight(-places); },
  negate: function() { return decimal(native.bigNegate(this.$text)); },
  abs: function() { return this.signum() < 0 ? this.negate() : this; },
  max: function(other) { return this.compareTo(other) >= 0 ? this : other; },
  min: function(other) { return this.compareTo(other) <= 0 ? this : other; },
  signum: function() { return this.compareTo(0); },
  scale: function() { return native.bigScale(this.$text); },
  precision: function() { return native.bigPrecision(this.$text); },
  stripTrailingZeros: function() { return decimal(native.bigStrip(this.$text)); },
  toPlainString: function() { return javaString(native.bigPlain(this.$text)); }
},
          {
            valueOf: function(
                value, scale) { return BigDecimal(scale === undefined ? javaText(value) : value + 'E' + -scale); }
          },
          boxes);
define(BigDecimal, {ZERO: decimal('0'), ONE: decimal('1'), TEN: decimal('10')});
each('UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY',
     function(name, mode) { RoundingMode[name] = BigDecimal['ROUND_' + name] = mode; });

var JavaMath = {PI: Math.PI, E: Math.E, signum: Math.sign, round: function(x) { return Math.round(x) || 0; }};
define(JavaMath, {
  rint: function(x) { return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x); },
  sinh: native.sinh,
  cosh: native.cosh,
  tanh: native.tanh,
  floorMod: function(a, b) { return +b === 0 ? fail('cannot divide ' + a + ' by zero') : (a % b + +b) % b; },
  toRadians: function(degrees) { return degrees / 180 * Math.PI; },
  toDegrees: function(radians) { return radians * 180 / Math.PI; }
});
each('abs acos asin atan atan2 cbrt ceil cos exp floor hypot log log10 max min pow random sin sqrt tan',
     function(name) { JavaMath[name] = Math[name]; });

// java.util.Date and java.sql.Timestamp, which are the values of fields.
function javaDate(time) { return Object.setPrototypeOf(new UtcDate(time), JavaDate.prototype); }
function JavaDate(year) {
  var parts = Array.prototype.slice.call(arguments);
  if (parts.length < 3) return javaDate(parts.length ? +new Date(year) : UtcDate.now());
  return parts[0] += 1900, javaDate(fromWallTime(UtcDate.UTC.apply(null, parts)));
}
javaClass(JavaDate, {
  toString: function() { return englishDate(+this, 'EEE MMM dd HH:mm:ss zzz yyyy'); },
  setYear: function(year) { this.setFullYear(1900 + +year); },
  before: function(other) { return +this < timeOf(other); },
  after: function(other) { return +this > timeOf(other); },
  equals: function(other) { return other instanceof Date && +this === +other; },
  compareTo: function(other) { return this.after(other) - this.before(other); },
  clone: function() { return javaDate(+this); }
},
          {}, dates);
function Timestamp(time, nanoseconds) {
  var stamp = Object.setPrototypeOf(new UtcDate(+time), Timestamp.prototype);
  return stamp.$finer = nanoseconds % 1e6 || 0, stamp;
}
javaClass(Timestamp, {
  getNanos: function() { return this.getUTCMilliseconds() * 1e6 + this.$finer; },
  toString: function() {
    return englishDate(+this, 'yyyy-MM-dd HH:mm:ss.') +
           (String(1e9 + this.getNanos()).slice(1).replace(/0+$/, '') || 0);
  }
},
          {}, JavaDate.prototype);

function Locale(language, country) {
  this.$text = String(language).toLowerCase() + (country ? '_' + String(country).toUpperCase() : '');
}
javaClass(Locale, {toString: ownText},
          {getDefault: function() { return new Locale(step.locale.slice(0, 2), step.locale.slice(3)); }});
var LOCALE_CONSTANTS = {
  ROOT: 'en',
  ENGLISH: 'en',
  US: 'en_US',
  UK: 'en_GB',
  CANADA: 'en_CA',
  FRENCH: 'fr',
  FRANCE: 'fr_FR',
  GERMAN: 'de',
  GERMANY: 'de_DE',
  ITALIAN: 'it',
  ITALY: 'it_IT'
};
for (var constant in LOCALE_CONSTANTS) Locale[constant] = box(Locale, LOCALE_CONSTANTS[constant]);
function localeName(locale) { return !locale || String(locale) === step.locale ? 'run' : String(locale); }

function SimpleDateFormat(mask, locale) {
  this.$mask = mask === undefined ? inEnglish('M/d/yy h:mm a') : String(mask);
  this.$locale = localeName(locale), this.$zone = '';
}
javaClass(SimpleDateFormat, {
  format: function(date) {
    return javaString(
        formatDate(typeof date === 'number' ? javaDate(date) : date, this.$mask, this.$locale, this.$zone));
  },
  parse: function(
      text) { return javaDate(native.parseDate(text, this.$mask, this.$locale, this.$zone, this.$strict)); },
  applyPattern: function(mask) { this.$mask = String(mask); },
  setLenient: function(lenient) { this.$strict = !lenient; },
  setTimeZone: function(zone) { this.$zone = zone; }
});

function DecimalFormatSymbols(locale) {
  this.$locale = localeName(locale), this.$decimal = this.$grouping = this.$currency = '';
}
javaClass(DecimalFormatSymbols, {
  setDecimalSeparator: function(symbol) { this.$decimal = textOrChar(symbol); },
  setGroupingSeparator: function(symbol) { this.$grouping = textOrChar(symbol); },
  setCurrencySymbol: function(symbol) { this.$currency = String(symbol); }
});
function DecimalFormat(mask, symbols) {
  this.$mask = mask === undefined ? '#,##0.###' : String(mask);
  this.$symbols = symbols || new DecimalFormatSymbols();
}
function applyMask(operation, value, format) {
  var symbols = format.$symbols;
  return operation(value, format.$mask, symbols.$locale, symbols.$decimal, symbols.$grouping, symbols.$currency);
}
// Rewrites the numbers of a mask. `edit` takes the part before the point, and the least and the most decimals.
function editMask(format, edit) {
  format.$mask = format.$mask.replace(/'[^']*'|E0+|(?=[#0.])([#,0]*)\.?(0*)(#*)/g, function(all, whole, zeros, others) {
    return whole === undefined ? all : edit(whole, zeros.length, zeros.length + others.length);
  });
}
function numberMask(whole, least, most) {
  return whole + (most > 0 ? '.' : '') + repeat('0', least) + repeat('#', most - least);
}
// A mask rounds a half to even, so any other mode is applied before it.
function roundedFor(format, value) {
  var mode = format.$mode, decimals;
  if (mode === undefined || mode === HALF_EVEN || !isFinite(value)) return value;
  if (/[%\u2030]|E0/.test(format.$mask)) notSupported("a rounding mode with the mask '" + format.$mask + "'");
  editMask({$mask: format.$mask}, function(whole, least, most) { if (decimals === undefined) decimals = most; });
  // Only a tie is decided by the binary value.
  var isTie = mode === HALF_UP || mode === RoundingMode.HALF_DOWN;
  var exact = value instanceof BigDecimal ? value : isTie ? BigDecimal(+value) : BigDecimal.valueOf(+value);
  var rounded = exact.setScale(decimals, mode);
  return rounded.signum() === 0 ? value * 0 : rounded;
}
javaClass(DecimalFormat, {
  format: function(value) {
    if (value === null || isText(value)) fail("'" + value + "' is not a number");
    if (value instanceof Long) value = decimal(value.$text);
    value = roundedFor(this, value);
    var exact = value instanceof BigDecimal;
    return javaString(applyMask(exact ? native.formatBig : native.formatNumber, exact ? value.$text : +value, this));
  },
  setRoundingMode: function(mode) { this.$mode = mode; },
  setMinimumFractionDigits: function(count) {
    editMask(this, function(whole, least, most) { return numberMask(whole, count, Math.max(most, count)); });
  },
  setMaximumFractionDigits: function(count) {
    editMask(this, function(whole, least) { return numberMask(whole, Math.min(least, count), count); });
  },
  parse: function(text) {
    var number = applyMask(native.parseNumber, String(text), this);
    return number % 1 === 0 && Math.abs(number) < 9e15 ? Long(number) : Double(number);
  },
  applyPattern: function(mask) { this.$mask = String(mask); },
  setDecimalFormatSymbols: function(symbols) { this.$symbols = symbols; }
});

function base64Text(bytes) { return Duktape.enc('base64', bytes); }
var Base64 = define({}, {
  encodeBase64: function(bytes, chunked) {
    return native.encode(chunked ? base64Text(bytes).replace(/.{1,76}/g, '$&\r\n') : base64Text(bytes), 'UTF-8');
  },
  decodeBase64: function(data) {
    var digits = String(JavaString(data)).split('=')[0].replace(/-/g, '+').replace(/_/g, '/').replace(/[^\w+\/]/g, '');
    return toBytes(Duktape.dec('base64', digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
  }
});

var packages = {
  java: {
    lang: {
      String: JavaString,
      StringBuilder: StringBuilder,
      StringBuffer: StringBuilder,
      Integer: Integer,
      Long: Long,
      Short: Short,
      Byte: Byte,
      Character: Character,
      Float: Float,
      Double: Double,
      Boolean: JavaBoolean,
      Math: JavaMath,
      System: {
        currentTimeMillis: UtcDate.now,
        out: {
          print: function(value) { native.print(javaText(value)); },
          println: function(value) { native.print((arguments.length ? javaText(value) : '') + '\n'); }
        }
      }
    },
    math: {BigDecimal: BigDecimal, MathContext: MathContext, RoundingMode: RoundingMode},
    sql: {Timestamp: Timestamp},
    text: {
      SimpleDateFormat: SimpleDateFormat,
      DecimalFormat: DecimalFormat,
      DecimalFormatSymbols: DecimalFormatSymbols,
      Normalizer: {
        normalize: function(text, form) { return javaString(native.normalize(notNull(text), form)); },
        Form: {NFC: 'NFC', NFD: 'NFD', NFKC: 'NFKC', NFKD: 'NFKD'}
      }
    },
    util: {Date: JavaDate, Locale: Locale, TimeZone: {getTimeZone: function(id) { return String(id); }}}
  },
  org: {apache: {commons: {codec: {binary: {Base64: Base64}}}}}
};
define(global, {Packages: packages, java: packages.java, org: packages.org});
)js"
