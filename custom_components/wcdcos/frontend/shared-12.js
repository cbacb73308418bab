import{j as c}from"./shared-14.js";import{Na as f,ua as n}from"./shared-15.js";function*h(e,s){let t=typeof s=="function";if(e!==void 0){let a=-1;for(let i of e)a>-1&&(yield t?s(a):s),a++,yield i}}function p(e){return n`<a href=${f("jobs","run",e)}>${e}</a>`}var l=5;function j(e,s){let t=s.flatMap(({job_id:o})=>o??[]),a=s.filter(({job_id:o})=>!o).map(o=>u(e,o)),i=[...h(t.slice(0,l).map(p),", ")],r=n`Waits for ${i}${t.length>l?" and more jobs":""}`;return[...new Set(a),...t.length?[r]:[]]}function u(e,{kind:s,name:t,until:a,cause:i}){let r=c(e,a),o=r&&`, until ${r} at the latest`;return{time:`Due at ${r}`,retry:`Tries again at ${r}`,"jobs.back_off":`Tries again at ${r}`,"time.sleep":`Sleeps until ${r}`,decision:"Held back, since it may have run already. Retry it to let it go on, or cancel it",start:"Waits for Home Assistant to finish starting",app:`The app ${t} cannot run. ${i}`,queue:`Waits for its turn in the queue ${t}`,slot:"Waits for other jobs of its function to finish",worker:"Waits for a worker","ha.confirm":`Waits for an approval${o}`,"home.effect":`Waits at the step \u201C${t}\u201D${o}`,"ha.ask":"Waits for a model's answer","ha.action":`Waits for the action ${t}`,"ha.wait_for_event":`Waits for the event ${t}${o}`,"messages.receive":`Waits for a message on ${t}${o}`,"messages.request":`Waits for a reply${o}`,"documents.changes":"Waits for a document to change","files.changes":"Waits for a file to change"}[s]??`Waits for ${t||s}${o}`}export{p as a,j as b};
/*! Bundled license information:

lit-html/directives/join.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
