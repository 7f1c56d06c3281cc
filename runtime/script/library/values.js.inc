// Compatibility mode, in which each field is an object that its methods change in place.
R"js(
var VALUE_DATE_MASK = 'yyyy/MM/dd HH:mm:ss.SSS';

// The data is a primitive, a date, a byte array, a BigDecimal, or a Long too large for a number.
function Value(name, type, data, size, precision) {
  this.$name = name, this.$type = type, this.$data = data, this.$size = size, this.$precision = precision;
}
function assign(value, type, data) { return value.$type = type, value.$data = data, value; }
function plainNumber(value) { return value instanceof Value ? value.getNumber() : +value; }
function plainText(value) { return value instanceof Value ? textOf(value) : String(value); }

function textOf(value) {
  var data = value.$data;
  if (data === null) return null;
  if (data instanceof Date) return englishDate(+data, VALUE_DATE_MASK);
  if (data instanceof Int8Array) return native.decode(data, 'UTF-8');
  if (value.$type === 'Boolean') return data ? 'Y' : 'N';
  return value.$type === 'Number' ? native.doubleText(data) : String(data);
}
function dataAs(value, type) {
  if (value.$data === null || value.$type === type) return value.$data;
  return type === 'String' ? textOf(value)
                           : value[type === 'Binary'      ? 'getBytes'
                                   : type === 'Timestamp' ? 'getDate'
                                                          : 'get' + type]();
}
function paddedText(value) {
  var data = value.$data, size = value.$size, mask;
  if (data === null || value.$type === 'String') {
    var text = data === null ? '' : data;
    return /^(String|Integer|Number)$/.test(value.$type) && size > 0
               ? (text + repeat(' ', Math.min(size, 16384) - text.length)).slice(0, size)
               : text;
  }
  if (value.$type === 'Boolean') return String(data);
  if (value.$type !== 'Integer' && value.$type !== 'Number') return textOf(value);
  if (value.$type === 'Integer') mask = repeat('0', Math.max(size, 1));
  else if (size < 1) mask = '0.0########';
  else if (value.$precision < 0) mask = repeat('0', size) + '.00';
  else
    mask = repeat('0', size - value.$precision + !value.$precision) +
           (value.$precision ? '.' + repeat('0', value.$precision) : '');
  return (data < 0 ? '' : ' ') + new DecimalFormat(mask).format(data);
}

// Methods that replace the value by a function of its text, number or date. They leave a null alone.
function editsText(edit) {
  return function(a, b) { return assign(this, 'String', this.$data === null ? null : edit(textOf(this), a, b)); };
}
function editsNumber(edit, keepsType) {
  return function(a) {
    if (this.$data === null) return this;
    if (this.$type === 'BigNumber') notSupported('this method on a BigNumber');
    if (!this.isNumeric()) fail("the field '" + this.$name + "' is not a number");
    return assign(this, keepsType ? this.$type : 'Number', edit(this.getNumber(), a));
  };
}
function asValue(data) {
  var value = new Value('', 'String', null, -1, -1);
  return value.setValue(data), value;
}
// Arithmetic is in the type of the value that it changes. `onNull` is 'zero' if a null counts as 0, or else 'null'.
function combines(bigMethod, onNull, operate) {
  return function(operand) {
    var other = asValue(operand), type = this.$type;
    if (onNull === 'null' && (this.isNull() || other.isNull())) return this.setNull(), this;
    if (bigMethod === 'add' && type === 'String') return assign(this, type, '' + textOf(this) + textOf(other));
    if (!this.isNumeric() || !other.isNumeric()) notSupported('arithmetic on a ' + type + ' and a ' + other.$type);
    if (bigMethod === 'subtract' && this.isNull()) return this;
    if (bigMethod === 'multiply' && type !== 'BigNumber' && !other.isInteger()) type = other.$type;
    if (type === 'Number') return assign(this, type, operate(this.getNumber(), other.getNumber()));
    if (type === 'BigNumber')
      return assign(this, type,
                    this.getBigNumber()[bigMethod](other.getBigNumber(), bigMethod === 'divide' ? HALF_UP : undefined));
    var result = operate(this.getInteger(), other.getInteger());
    return assign(this, type,
                  Math.abs(result) < 9007199254740992 ? truncate(result) : fail('the result is not an exact Integer'));
  };
}
function addsToDate(unit) {
  return function(count) {
    return this.$data === null ? this : assign(this, 'Date', addToDate(this.$data, unit, plainNumber(count)));
  };
}
function pads(join) {
  return function(size, filler) {
    size = plainNumber(size), filler = filler === undefined ? ' ' : plainText(filler);
    this.$size = size;
    return assign(this, 'String',
                  this.$data === null ? null : join(textOf(this), padding(textOf(this), filler, size + 1), size));
  };
}
function maskWithSymbols(mask, decimal, grouping, currency) {
  var symbols = new DecimalFormatSymbols();
  symbols.$decimal = String(decimal || '').charAt(0), symbols.$grouping = String(grouping || '').charAt(0);
  symbols.$currency = String(currency || '');
  return new DecimalFormat(mask || undefined, symbols);
}

javaClass(Value, {
  toString: asJavaString,
  valueOf: function() { return paddedText(this); },
  getName: function() { return javaString(this.$name); },
  getTypeDesc: function() { return javaString(this.$type); },
  getLength: function() { return this.$size; },
  getPrecision: function() { return this.$precision; },
  setLength: function(
      size, precision) { this.$size = size, this.$precision = precision === undefined ? this.$precision : precision; },
  isNull: function() { return this.$data === null; },
  isEmpty: function() { return this.$data === null || this.$data === ''; },
  isNumeric: function() { return /^(Integer|Number|BigNumber)$/.test(this.$type); },
  Clone: function() { return new Value(this.$name, this.$type, this.$data, this.$size, this.$precision); },

  getString: function() { return javaString(textOf(this)); },
  getNumber: function() {
    if (this.$type === 'String') return native.parseDouble(this.$data) || 0;
    // Duktape rounds some long decimals wrongly.
    return this.$data instanceof Long || this.$data instanceof BigDecimal ? native.parseDouble(this.$data) : +this.$data;
  },
  getInteger: function() {
    var data = this.$data;
    if (this.$type === 'String') return /^\s*[-+]?\d+$/.test(data) ? exactly(data.trim()) : 0;
    return this.$type === 'Number' ? Math.round(data) || 0
                                   : truncate(data === null ? 0 : exactly(isBox(data) ? data : +data));
  },
  getBigNumber: function() {
    return this.$data === null ? null
                               : BigDecimal(this.isNumeric() || this.$type === 'String' ? textOf(this) : +this.$data);
  },
  getBoolean: function() {
    return this.$type === 'String' ? /^(y|yes|true|1)$/i.test(this.$data)
                                   : !(this.$data instanceof Date) && +this.$data !== 0;
  },
  getDate: function() {
    if (this.$data === null || this.$type === 'Boolean') return null;
    if (this.$type !== 'String') return this.$data instanceof JavaDate ? this.$data : javaDate(+this.$data);
    try {
      return new SimpleDateFormat(VALUE_DATE_MASK).parse(this.$data);
    } catch (notADate) {
      return null;
    }
  },
  getBytes: function() {
    return this.$type === 'String' && this.$data !== null ? native.encode(this.$data, 'UTF-8') : this.$data;
  },

  setNull: function(isNull) {
    if (isNull === undefined || isNull) this.$data = null;
  },
  setValue: function(data) {
    if (data instanceof Value) assign(this, data.$type, data.$data);
    else if (data === null) this.$data = null;
    else if (data instanceof Date) assign(this, 'Date', javaDate(+data));
    else if (data instanceof BigDecimal) assign(this, 'BigNumber', data);
    else if (data instanceof Int8Array) assign(this, 'Binary', data);
    else if (data instanceof Long || data instanceof Integer) assign(this, 'Integer', data);
    else if (typeof data === 'number' || data instanceof Double) assign(this, 'Number', +data);
    else if (typeof data === 'boolean') assign(this, 'Boolean', data);
    else assign(this, 'String', String(data));
  },

  trim: editsText(native.trim),
  upper: editsText(native.upper),
  lower: editsText(native.lower),
  initcap: editsText(native.initCap),
  ltrim: editsText(function(text) { return text.replace(/^[ \t\r\n]+/, ''); }),
  rtrim: editsText(function(text) { return text.replace(/[ \t\r\n]+$/, ''); }),
  replace: editsText(function(text, sought, by) { return replaceEach(text, plainText(sought), plainText(by)); }),
  substr: editsText(function(text, from, to) {
    return (from = plainNumber(from)) < 0 ? text : cut(text, from, (to = plainNumber(to)) >= 0 ? to : text.length);
  }),
  leftstr: editsText(function(text, size) { return text === '' ? null : text.slice(0, plainNumber(size)); }),
  rightstr:
      editsText(function(text, size) { return text === '' ? null : text.substring(text.length - plainNumber(size)); }),
  lpad: pads(function(text, filling, size) { return (filling + text).slice(-size); }),
  rpad: pads(function(text, filling, size) { return (text + filling).slice(0, size); }),

  nvl: function(other) { return this.isNull() && this.setValue(other), this; },
  equals: function(other) { return this.compare(other) === 0; },
  isEqualTo: function(
      other) { return isText(other) ? textOf(this).equalsIgnoreCase(other) : this.getNumber() === +other; },
  compare: function(other, ignoresCase) {
    if (!(other instanceof Value)) fail("'" + other + "' is not a field");
    if (this.isEmpty() || other.isEmpty()) return other.isEmpty() - this.isEmpty();
    if (this.isBigNumber()) return this.$data.compareTo(other.getBigNumber());
    if (!this.isString()) return Math.sign(this.getNumber() - other.getNumber());
    var mine = this.Clone().rtrim().getString();
    return mine[ignoresCase === false ? 'compareTo' : 'compareToIgnoreCase'](other.Clone().rtrim().getString());
  },

  plus: combines('add', 'zero', function(a, b) { return a + b; }),
  minus: combines('subtract', 'zero', function(a, b) { return a - b; }),
  multiply: combines('multiply', 'null', function(a, b) { return a * b; }),
  divide: combines('divide', 'null', function(a, b) { return a / b; }),
  mod: editsNumber(function(number, by) { return number - plainNumber(by) * Math.floor(number / plainNumber(by)); }),
  abs: editsNumber(Math.abs, true),
  ceil: editsNumber(Math.ceil),
  floor: editsNumber(Math.floor),
  sqrt: editsNumber(Math.sqrt),
  round: editsNumber(function(number, decimals) {
    if (decimals === undefined) return Math.round(number) || 0;
    return +native.bigSetScale(native.doubleText(number), plainNumber(decimals), HALF_EVEN);
  }),
  add_days: addsToDate('d'),
  add_months: addsToDate('m'),

  dat2str: function(
      mask) { return assign(this, 'String', this.$data === null ? null : formatDate(this.$data, dateMask(mask))); },
  str2dat: function(mask) {
    this.$size = this.$precision = -1;
    return assign(this, 'Date', this.$data === null ? null : new SimpleDateFormat(mask).parse(textOf(this)));
  },
  num2str: function() {
    if (this.$data !== null && !this.isNumeric()) fail("the field '" + this.$name + "' is not a number");
    return assign(this, 'String',
                  this.$data === null ? null : String(maskWithSymbols.apply(null, arguments).format(+this.$data)));
  },
  str2num: function() {
    return this.$data === null ? this
                               : assign(this, 'Number', +maskWithSymbols.apply(null, arguments).parse(textOf(this)));
  }
});
each('String Number Integer BigNumber Date Boolean Binary', function(type) {
  Value.prototype['is' + type] = function() { return this.$type === type; };
  methodNames['is' + type] = true;
});
)js"
