// What a script sees of its step, and the hooks through which the operator and the compiler use the library.
R"js(
var TYPE_CODES = {Number: 1, String: 2, Date: 3, Boolean: 4, Integer: 5, BigNumber: 6, Binary: 8, Timestamp: 9};
var currentRow = [], putRows = [], rowsPut = 0, inputMeta, outputMeta;

function ValueMeta(field) { this.$field = field; }
javaClass(ValueMeta, {
  getName: function() { return javaString(this.$field.name); },
  getType: function() { return TYPE_CODES[this.$field.type]; },
  getTypeDesc: function() { return javaString(this.$field.type); },
  getLength: function() { return this.$field.size; },
  getPrecision: function() { return this.$field.precision; },
  getConversionMask: function() { return javaString(this.$field.mask || null); },
  isNumeric: function() { return /^(Integer|Number|BigNumber)$/.test(this.$field.type); }
});
Object.keys(TYPE_CODES)
    .forEach(function(type) { ValueMeta.prototype['is' + type] = function() { return this.$field.type === type; }; });

function RowMeta(fields) { this.$fields = fields || []; }
javaClass(RowMeta, {
  size: function() { return this.$fields.length; },
  getValueMeta: function(index) { return this.$fields[index] ? new ValueMeta(this.$fields[index]) : null; },
  getFieldNames: function() { return this.$fields.map(function(field) { return javaString(field.name); }); },
  indexOfValue: function(
      name) { return this.$fields.map(function(field) { return field.name.equalsIgnoreCase(name); }).indexOf(true); },
  searchValueMeta: function(name) { return this.getValueMeta(this.indexOfValue(name)); }
});

var compatibleRow = define(Object.create(Array.prototype), {
  size: function() { return this.length; },
  getValue: function(index) { return this[index]; },
  searchValue: function(name) { return this[inputMeta.indexOfValue(name)] || null; },
  searchValueIndex: function(name) { return inputMeta.indexOfValue(name); }
});

function rowsWritten() { return native.rowsWritten() + rowsPut; }
function unwrapField(value, field) { return value instanceof Value ? dataAs(value, field.type) : value; }
function putRow(row) {
  putRows.push(
      outputMeta.$fields.map(function(field, i) { return row[i] === undefined ? null : unwrapField(row[i], field); }));
  rowsPut++;
}
pdi('putRow', 1, 1, 0, null, putRow);
pdi('createRowCopy', 1, 1, 0, null, function(size) {
  var copy = currentRow.slice(0);
  while (copy.length < size) copy.push(null);
  return copy;
});
pdi('getInputRowMeta', 0, 0, 0, null, function() { return inputMeta; });
pdi('getOutputRowMeta', 0, 0, 0, null, function() { return outputMeta; });
pdi('getTransformationName', 0, ANY, 0, null, function() { return global._TransformationName_; });
pdi('getProcessCount', 1, 1, 0, null, function(kind) {
  var count = {r: native.rowsRead, w: rowsWritten, e: native.rowsRejected}[String(kind).toLowerCase()];
  return count ? count() : 0;
});
var evaluate = global.eval;
pdi('LoadScriptFile', 0, ANY, 0, null, function() {
  for (var i = 0; i < arguments.length; i++) evaluate(fileContent(String(arguments[i])));
});
pdi('LoadScriptFromTab', 0, ANY, 0, null, function() {
  for (var i = 0; i < arguments.length; i++)
    if (isText(global[arguments[i]])) evaluate(String(global[arguments[i]]));
});

define(global, {
  CONTINUE_TRANSFORMATION: 0,
  SKIP_TRANSFORMATION: 1,
  ABORT_TRANSFORMATION: -1,
  ERROR_TRANSFORMATION: -2,
  _step_: define({}, {
    getStepname: function() { return javaString(step.step); },
    getCopy: function() { return step.copy; },
    getLinesRead: native.rowsRead,
    getLinesWritten: rowsWritten,
    getLinesRejected: native.rowsRejected,
    getInputRowMeta: global.getInputRowMeta,
    getOutputRowMeta: global.getOutputRowMeta,
    putRow: function(meta, row) { putRow(row); },
    getVariable: function(
        name, fallback) { return javaString(getVariable(name, fallback == null ? null : String(fallback))); },
    environmentSubstitute: function(text) { return javaString(native.expand(text)); },
    logBasic: log.bind(null, 'b'),
    logMinimal: log.bind(null, 'm'),
    logError: log.bind(null, 'e'),
    logDetailed: log.bind(null, 'l'),
    logDebug: log.bind(null, 'd')
  })
});

var hooks = {
  prepare: function(settings) {
    step = settings;
    global.rowMeta = inputMeta = new RowMeta(step.input_layout);
    outputMeta = new RowMeta(step.output_layout);
    global._TransformationName_ = native.variable('Internal.Transformation.Name');
    (step.tabs || []).forEach(function(tab) { global[tab.name] = tab.script || ''; });
    if (step.reads_last_match) trackLastMatch();
  },

  date: javaDate,
  timestamp: Timestamp,
  bigNumber: function(text) { return box(BigDecimal, text); },
  largeInteger: function(text) { return box(Long, text); },
  enter: function(row) {
    currentRow = global.row = step.compatible ? Object.setPrototypeOf(row, compatibleRow) : row;
    for (var i = 0; i < row.length; i++) {
      var field = step.inputs[i], value = row[i];
      if (step.compatible) value = row[i] = new Value(field.name, field.type, value, field.size, field.precision);
      if (field.global) global[field.name] = value instanceof BigDecimal ? +value : value;
    }
  },
  slot: function(
      index) { return currentRow[index] === undefined ? null : unwrapField(currentRow[index], step.inputs[index]); },
  takePutRows: function() { return putRows.splice(0, putRows.length); },

  // Reduces an object to what the operator can make a field of the type from.
  unwrap: function(value, type) {
    if (value instanceof Value)
      value = type === 'Number' || type === 'Integer'
                  ? (isBox(value.$data) && type === 'Integer' ? value.$data : value['get' + type]())
                  : dataAs(value, type);
    if (value === null || typeof value !== 'object' || value instanceof Int8Array) return value;
    if (value instanceof Timestamp && type === 'Timestamp') return [+value, value.getNanos()];
    if (value instanceof Date) return type === 'Date' || type === 'Timestamp' ? +value : String(value);
    if (value instanceof Number || value instanceof Boolean) return value.valueOf();
    if (value instanceof Array && type === 'Binary') return toBytes(value);
    if (value instanceof JavaString && type === 'Date') return +new SimpleDateFormat(VALUE_DATE_MASK).parse(value);
    if (value instanceof BigDecimal && type === 'Integer')
      return native.bigPlain(value.setScale(0, RoundingMode.DOWN).$text);
    return value instanceof Double ? +value : value instanceof JavaString ? native.trim(value) : String(value);
  },
  describe: function(error) {
    var place = error instanceof Error && /\(((?:start |end )?script):(\d+)\)/.exec(error.stack);
    return (place ? 'line ' + place[2] + ' of the ' + place[1] + ': ' : '') + error;
  },

  // Whether a dotted name leads to a class, or to one of its members.
  knowsPath: function(path) {
    var names = path.split('.'), found = packages;
    for (var i = 0; i < names.length; i++) {
      if (!Object.prototype.hasOwnProperty.call(found, names[i])) return false;
      found = found[names[i]];
      if (typeof found !== 'function' && Object.getPrototypeOf(found) !== Object.prototype) break;
    }
    return true;
  },
  knowsMethod: function(name) {
    return name in methodNames || [
      Object, Array, Date, Math, String, JSON, '', 0, [], /x/, dates, define
    ].some(function(owner) { return name in Object(owner); });
  }
};
)js"
