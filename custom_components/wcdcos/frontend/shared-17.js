import{Cb as y,Fb as v,a as g,cc as w,lb as f,sb as x,ub as b,xb as h}from"./shared-18.js";var _={comma_decimal:"en-US",decimal_comma:"de",space_comma:"fr",quote_decimal:"de-CH"},H={DMY:"en-GB",MDY:"en-US",YMD:"sv-SE"},m=new Map;function s(e,t,r){let n=JSON.stringify([e.name,t,r]);return m.has(n)||m.set(n,new e(t,r)),m.get(n)}function a({locale:e},t,r={}){let n=e.number_format,o=n==="system"?void 0:_[n]??e.language,i=n==="none"?{useGrouping:!1}:{};return s(Intl.NumberFormat,o,{...r,...i}).format(t)}function I(e,t,r){return`${a(e,t)} ${r}${t===1?"":"s"}`}function O(e,t,r){return r&&/^[A-Z]{3}$/.test(r)?a(e,Number(t),{style:"currency",currency:r}):`${a(e,Number(t),{minimumFractionDigits:2})} ${r??""}`.trim()}var T=[["megabyte",1e6],["kilobyte",1e3]];function $(e,t){let[r,n]=T.find(([,o])=>t>=o)??["byte",1];return a(e,t/n,{style:"unit",unit:r,maximumFractionDigits:1})}var S=[["day",864e5],["hour",36e5],["minute",6e4],["second",1e3]];function C(e,t){let[r,n]=S.find(([,i])=>t>=i)??["millisecond",1],o=n>1?1:0;return a(e,Math.max(t,0)/n,{style:"unit",unit:r,maximumFractionDigits:o})}function c({locale:e},t,r){let n=H[e.date_format],o=e.date_format==="system"?void 0:e.language,i=n?{timeZone:r}:{timeZone:r,dateStyle:"medium"};return s(Intl.DateTimeFormat,n??o,i).format(t)}function E(e,t){let r=new Date(t);return Number.isNaN(r.getTime())?t:c(e,r,"UTC")}function M({locale:e},t){let r={month:"short",year:"numeric",timeZone:"UTC"};return s(Intl.DateTimeFormat,e.language,r).format(new Date(t))}function U(e,t){if(!t)return"";let{language:r,time_format:n,time_zone:o}=e.locale,i=o==="server"?e.config.time_zone:void 0,D={12:"h12",24:"h23"}[n],k={timeStyle:"medium",timeZone:i,hourCycle:D},u=new Date(t),p=s(Intl.DateTimeFormat,n==="system"?void 0:r,k).format(u),d=c(e,u,i);return d===c(e,new Date,i)?p:`${d}, ${p}`}var N=f`
  :host { container-type: inline-size; }
  .page { max-width: 1400px; margin: auto; padding: 8px 16px 16px; }
  .subpages { display: flex; overflow-x: auto; border-bottom: var(--line); }
  .subpages a {
    padding: 10px 16px; white-space: nowrap; font-weight: 500; color: var(--secondary-text-color);
    border-bottom: 2px solid transparent; outline-offset: -2px;
  }
  .subpages a[aria-current="page"] { color: var(--primary-color); border-color: currentColor; }
  .search { flex: 1 1 200px; }
  .chip {
    min-height: 32px; padding: 0 12px; border-radius: 8px; font-weight: 400; color: inherit;
    border: var(--line); background: var(--card-background-color);
  }
  .chip[aria-pressed="true"] {
    border-color: var(--primary-color);
    background: color-mix(in srgb, var(--primary-color) 16%, var(--card-background-color));
  }
  .columns { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 12px; align-items: start; }
  .tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); gap: 12px; }
  .columns.menu { grid-template-columns: 260px minmax(0, 1fr); }

  /* A list is a card of items. The link or button that an item is about covers all of it. */
  .list { overflow: hidden; }
  .item, .list > header, .list > footer { padding: 8px 16px; }
  .item { position: relative; display: flex; align-items: center; gap: 12px; min-height: 52px; }
  .list > * + * { border-top: var(--line); }
  .item:where(:has(.cover)):hover { background: color-mix(in srgb, var(--primary-text-color) 4%, transparent); }
  .item:has([aria-current="true"]) { background: color-mix(in srgb, var(--primary-color) 12%, transparent); }
  .cover, .cover:hover {
    display: block; max-width: 100%; min-height: 0; padding: 0; border-radius: 0; outline: 0;
    background: none; color: inherit; font-weight: 500; text-align: start;
  }
  .cover::after { content: ""; position: absolute; inset: 0; }
  .cover:focus-visible::after { outline: 2px solid var(--primary-color); outline-offset: -2px; }
  .item :is(a, button, input):not(.cover) { position: relative; z-index: 1; }
  .end { flex: none; text-align: end; font-variant-numeric: tabular-nums; }
  .bar { display: flex; height: 6px; border-radius: 3px; overflow: hidden; background: var(--divider-color); }
  .bar > * { background: var(--tone); }

  @container (max-width: 860px) {
    .columns, .columns.menu { grid-template-columns: minmax(0, 1fr); }
    .menu > :first-child.list, .menu > :first-child > .list { max-height: 240px; overflow: auto; }
    .beside { display: none; }
  }
  @container (max-width: 560px) {
    .page { padding: 0 8px 8px; }
    .subpages a { padding: 10px 12px; }
    .item, .list > header { gap: 8px; padding-inline: 12px; }
    .roomy { display: none; }
  }
`,P=[w,N];function F(e,t){return e?.locale!==t?.locale||e?.themes!==t?.themes}var l=class extends x{#t=!1;async once(t){if(!this.#t){this.#t=!0;try{await t()}finally{h().then(()=>{this.#t=!1})}}}async attempt(t){try{return await t(),!0}catch(r){return v(this,y(r)),!1}}};g([b({attribute:!1,hasChanged:F})],l.prototype,"hass",2);export{a,I as b,O as c,$ as d,C as e,E as f,M as g,U as h,P as i,l as j};
