// What the script of a job entry sees: the result so far, and the jobs around it.
R"js(
// Four texts for each change that the operator is to carry out.
var changes = [], jobState;
function change(kind, number, name, value) { changes.push(kind, number, name, value); }

function JavaList(items) { this.$items = items instanceof JavaList ? items.$items.slice(0) : items instanceof Array ? items : []; }
function itemAt(items, index) {
  return index >= 0 && index < items.length ? items[index] : fail('the list has no item ' + index);
}
javaClass(JavaList, {
  size: function() { return this.$items.length; },
  isEmpty: function() { return this.$items.length === 0; },
  get: function(index) { return itemAt(this.$items, +index); },
  add: function(item) { return this.$items.push(item), true; },
  clear: function() { this.$items.length = 0; },
  toArray: function() { return this.$items.slice(0); },
  remove: function(item) {
    if (!isNaN(item)) return itemAt(this.$items, +item), this.$items.splice(+item, 1)[0];
    return this.$items.indexOf(item) >= 0 && !!this.$items.splice(this.$items.indexOf(item), 1);
  },
  iterator: function() {
    var items = this.$items, next = 0;
    return {hasNext: function() { return next < items.length; }, next: function() { return itemAt(items, next++); }};
  }
});

function ResultRow(meta, cells, index) { this.$meta = meta, this.$cells = cells, this.$index = index; }
// A field is found by its name or its position. `read` gets its value, which is not null, its type and its text.
function fieldGetter(read) {
  return function(field, fallback) {
    var at = typeof field === 'number' ? field : this.$meta.indexOfValue(field), column = this.$meta.$fields[at];
    if (!column) fail("the row has no field '" + field + "'");
    var value = this.$cells[2 * at + 1];
    if (value !== null && value !== '') return read(value, column.type, this.$cells[2 * at]);
    return fallback === undefined ? null : typeof fallback === 'string' ? javaString(fallback) : fallback;
  };
}
function numberOfCell(value, type) { return type === 'String' ? parseDouble(value) : +value; }
javaClass(ResultRow, {
  size: function() { return this.$meta.size(); },
  getRowMeta: function() { return this.$meta; },
  getValueMeta: function(index) { return this.$meta.getValueMeta(index); },
  getString: fieldGetter(function(value, type, text) { return javaString(text); }),
  getNumber: fieldGetter(numberOfCell),
  getInteger: fieldGetter(function(value, type) {
    return type === 'Integer' ? exactly(value) : (type === 'Number' ? Math.round : truncate)(numberOfCell(value, type));
  }),
  getBigNumber: fieldGetter(function(value) { return new BigDecimal(String(value)); }),
  getBoolean: fieldGetter(function(value, type) { return type === 'String' ? /^(y|yes|true|1)$/i.test(value) : +value !== 0; }),
  getDate: fieldGetter(function(value, type) {
    return type === 'String' ? new SimpleDateFormat(VALUE_DATE_MASK).parse(value) : javaDate(+value);
  }),
  getBinary: fieldGetter(function(value) { return value; }),
  getData: function() {
    var getters = {Timestamp: 'getDate'};
    return this.$meta.$fields.map(function(field, at) { return this[getters[field.type] || 'get' + field.type](at); }, this);
  }
});

function textGetter(key) { return function() { return javaString(this.$facts[key] || ''); }; }
function FileName(facts) { this.$facts = facts; }
javaClass(FileName, {
  toString: asJavaString,
  valueOf: function() { return this.$facts.url; },
  getName: function() { return this; },
  getURI: textGetter('url'),
  getPath: textGetter('path'),
  getBaseName: function() { return javaString(this.$facts.path.replace(/.*\//, '')); },
  getExtension: function() { return javaString((/[^\/]\.([^.\/]*)$/.exec(this.$facts.path) || [0, ''])[1]); },
  exists: function() { return !!native.describeFile(this.$facts.path); }
});
function ResultFile(facts) { this.$facts = facts; }
javaClass(ResultFile, {
  getFile: function() { return new FileName(this.$facts); },
  getTypeCode: textGetter('type'),
  getOrigin: textGetter('origin'),
  getOriginParent: textGetter('parent'),
  getComment: textGetter('comment'),
  getTimestamp: function() { return javaDate(this.$facts.time || 0); }
});

var previousResult = define({}, {
  getResult: function() { return !!jobState.succeeded; },
  // The value of the script has the last word.
  setResult: function(value) { jobState.succeeded = value; },
  isStopped: function() { return false; },
  getLogText: function() { return javaString(jobState.log || ''); },
  getRows: function() { return jobState.rows; },
  setRows: function(rows) { jobState.rows = rows || new JavaList(); },
  getResultFilesList: function() { return new JavaList(jobState.files); },
  getResultFiles: function() { return jobState.files; }
});
each('NrErrors ExitStatus EntryNr NrFilesRetrieved NrLinesInput NrLinesOutput NrLinesRead NrLinesWritten ' +
         'NrLinesUpdated NrLinesRejected NrLinesDeleted',
     function(name) {
       var methods = {};
       methods['get' + name] = function() { return jobState.counts[name] || 0; };
       methods['set' + name] = function(count) { change('count', jobState.counts[name] = truncate(count), name, ''); };
       define(previousResult, methods);
     });

// `level` counts the jobs from the entry's own upwards. An entry's variables are its own, so it has none.
function VariableSpace(facts, level) {
  function table(pairs) {
    var values = Object.create(null);
    (pairs || []).forEach(function(pair) { values[pair[0]] = pair[1]; });
    return values;
  }
  this.$variables = table(facts.variables), this.$parameters = table(facts.parameters), this.$level = level;
}
function logsAt(level) { return function(message) { change('log', level, '', String(message)); }; }
function itself() { return this; }
function jobName() { return this.getVariable('Internal.Job.Name'); }
javaClass(VariableSpace, {
  getVariable: function(name, fallback) {
    return javaString(name in this.$variables ? this.$variables[name] : fallback == null ? null : String(fallback));
  },
  setVariable: function(name, value) {
    if (value === null) delete this.$variables[name];
    else this.$variables[name] = String(value);
    if (this.$level >= 0) change(value === null ? 'unset' : 'set', this.$level, String(name), String(value));
  },
  getBooleanValueOfVariable: function(name, fallback) {
    return this.$variables[name] ? /^(y|yes|true|1)$/i.test(this.$variables[name]) : !!fallback;
  },
  listVariables: function() { return Object.keys(this.$variables).map(javaString); },
  environmentSubstitute: function(text) {
    var values = this.$variables;
    return javaString(native.expand(String(text).replace(
        /\$\{([^}]*)\}/g, function(all, name) { return name in values ? values[name] : all; })));
  },
  listParameters: function() { return Object.keys(this.$parameters).map(javaString); },
  getParameterValue: function(name) { return javaString(name in this.$parameters ? this.$parameters[name] : null); },
  setParameterValue: function(name, value) { if (name in this.$parameters) this.$parameters[name] = String(value); },
  activateParameters: function() { for (var name in this.$parameters) this.setVariable(name, this.$parameters[name]); },
  getName: function() { return this.$level < 0 ? javaString(step.step) : jobName.call(this); },
  getJobname: jobName,
  getParentJob: function() { return jobState.jobs[this.$level + 1] || null; },
  getJobMeta: itself,
  getLogChannel: itself,
  stopAll: function() { change('stop', 0, '', ''); },
  logError: logsAt(1),
  logMinimal: logsAt(2),
  logBasic: logsAt(3),
  logDetailed: logsAt(4),
  logDebug: logsAt(5),
  logRowlevel: logsAt(6)
});
// The list of result files stands in for PDI's map of them too.
define(JavaList.prototype, {values: itself, hasNext: undefined, next: undefined});
define(packages.java.util, {ArrayList: JavaList});

hooks.enterJob = function(state, cells) {
  var rows = [], entry = new VariableSpace(state.jobs[0], -1), counts = state.counts;
  step = jobState = state;
  (state.shapes || []).forEach(function(shape) {
    var meta = new RowMeta((shape.columns || []).map(function(column) {
      return {name: column.name || '', type: column.type, mask: column.mask, size: 'length' in column ? column.length : -1,
              precision: 'precision' in column ? column.precision : -1};
    }));
    for (var i = 0; i < shape.count; i++) rows.push(new ResultRow(meta, cells[rows.length], rows.length));
  });
  state.rowCount = rows.length;
  state.rows = new JavaList(rows.slice(0));
  state.files = new JavaList((state.files || []).map(function(facts) { return new ResultFile(facts); }));
  state.jobs = state.jobs.map(function(facts, level) { return new VariableSpace(facts, level); });
  define(global, {
    previous_result: previousResult, parent_job: state.jobs[0], _entry_: entry, rows: rows, is_windows: false,
    errors: counts.NrErrors, exit_status: counts.ExitStatus, nr: counts.EntryNr, files_retrieved: counts.NrFilesRetrieved
  });
  each('Input Output Read Written Updated Rejected',
       function(name) { global['lines_' + name.toLowerCase()] = counts['NrLines' + name]; });
};

hooks.leaveJob = function() {
  var rows = jobState.rows.$items;
  jobState.files.$items.forEach(function(file) { change('file', 0, file.$facts.path, ''); });
  if (rows.length !== jobState.rowCount || rows.some(function(row, at) { return row.$index !== at; })) {
    change('no rows', 0, '', '');
    rows.forEach(function(row) {
      if (!(row instanceof ResultRow)) notSupported('a new result row');
      change('row', row.$index, '', '');
    });
  }
  return changes;
};
)js"
