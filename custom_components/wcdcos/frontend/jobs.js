import{a as Zt,b as Jt}from"./shared-1.js";import{a as Yt,b as Xt}from"./shared-3.js";import{a as zt}from"./shared-6.js";import{a as Rt}from"./shared-7.js";import{a as Qt}from"./shared-9.js";import{a as Vt,b as Lt,c as R,e as Ht,f as Dt,g as Kt}from"./shared-10.js";import{a as z,b as Ut,c as vt,d as qt,e as Ft,h as x,i as mt,j as ut,k as Wt,l as wt}from"./shared-11.js";import{a as $t,b as Bt}from"./shared-12.js";import"./shared-13.js";import{a as b,b as y,c as _,d as pt,g as M,j as k}from"./shared-14.js";import{Ba as v,Ca as g,Da as T,Ga as I,Ka as Mt,La as nt,Na as w,Oa as dt,Qa as A,R as Ct,Z as Nt,Za as Pt,_a as ct,a as d,ab as B,b as n,bb as ht,c,cb as Q,d as K,db as lt,e as h,eb as Gt,f as _t,gb as Ot,hb as Tt,i as At,ib as S,l as Et,ta as N,ua as o,va as It,ya as p}from"./shared-15.js";var bt={runs:{title:"Runs"},all:{title:"All jobs"},pending:{title:"Pending",states:qt},running:{title:"Running",states:Ft},failed:{title:"Failed",states:["failed"]},cancelled:{title:"Cancelled",states:["cancelled"]},succeeded:{title:"Succeeded",states:["succeeded"]}},Y,X,l,yt,xt,kt,te,ee,se,re,jt,E=class extends y{constructor(){super(...arguments);c(this,l);this.show="runs";this.search="";this.chosen=new Map;c(this,Y,new zt(this));c(this,X,new A(this,["jobs"],()=>I(this.hass,"jobs.browse",n(this,l,xt)),()=>n(this,l,xt)))}willUpdate(t){(t.has("show")||t.has("search"))&&(this.chosen=new Map)}render(){let t=n(this,X).value,e=t?.counts??{},s=Object.entries(bt).filter(([r,{states:a}])=>!this.within||r===this.show||r!=="runs"&&x(e,a));return o`<div class="stack">
      <div class="row wrap">
        ${s.map(([r,{title:a,states:i}])=>Ot(o`${a} <span class="muted">${r==="runs"?"":_(this.hass,x(e,i))}</span>`,r===this.show,()=>h(this,l,kt).call(this,r)))}
        ${Gt("Search jobs",r=>h(this,l,te).call(this,r))}
      </div>
      ${S(n(this,X).error)}
      ${t&&o`<div class="card list">
          ${t.jobs.length?h(this,l,se).call(this,t.jobs,e):h(this,l,ee).call(this,e)}
          ${z(t.jobs,r=>r.job_id,r=>Qt(this,r,h(this,l,jt).call(this,`Select ${r.job_id}`,[r])))}
          ${n(this,Y).render(t.cursor)}
        </div>`}
    </div>`}};Y=new WeakMap,X=new WeakMap,l=new WeakSet,yt=function(){return{...this.within,states:bt[this.show]?.states,search:this.search}},xt=function(){return n(this,Y).at({...n(this,l,yt),roots:this.show==="runs",limit:this.within?10:50})},kt=function(t){this.show=t,nt(this,"show",t)},te=function(t){this.search=t,t&&this.show==="runs"&&h(this,l,kt).call(this,"all")},ee=function(t){if(this.search||x(t))return B(Ct,"No such jobs","Try another filter or other words.");let e=this.hass.user.is_admin?o`Draw a pipeline in the <a href=${w("builder")}>builder</a>, or add the action “wcdcOS: Submit sequence” to an automation.`:o`The jobs that you start show here. See what you can run under <a href=${w("system","apps")}>Apps</a>.`;return B(Nt,"No jobs yet",e)},se=function(t,e){let s=t.some(i=>i.may_change);for(let i of t)this.chosen.has(i.job_id)&&this.chosen.set(i.job_id,i.state);let r=bt[this.show]?.states??vt,a=this.show==="runs"?"Jobs that no other job started":pt(this.hass,x(e,r),"job");return o`<header class="row wrap" style="min-height: 53px; gap: 12px">
      ${h(this,l,jt).call(this,"Select all on this page",t)}
      <span class="grow muted">${this.chosen.size?`${this.chosen.size} selected`:a}</span>
      ${s?["retry","cancel"].map(i=>h(this,l,re).call(this,i,e,r)):p}
    </header>`},re=function(t,e,s){let{title:r,states:a}=R[t],i=[...this.chosen].filter(([,$])=>a.includes($)).map(([$])=>$),m=a.filter($=>s.includes($)&&($!=="cancelled"||s!==vt)),[u,C]=this.chosen.size?[i.length,{job_ids:i}]:[this.show==="runs"?0:x(e,m),{...n(this,l,yt),states:m}];return u?o`<button @click=${async()=>{await Kt(this,t,u,C)&&(this.chosen=new Map)}}>${r} ${this.chosen.size?"":"all"} ${_(this.hass,u)}</button>`:p},jt=function(t,e){let s=e.every(a=>this.chosen.has(a.job_id)),r=()=>{for(let a of e)s?this.chosen.delete(a.job_id):this.chosen.set(a.job_id,a.state);this.requestUpdate()};return o`<input type="checkbox" aria-label=${t} .checked=${Pt(s)} @change=${r} />`},E.styles=b,d([g()],E.prototype,"show",2),d([g({attribute:!1})],E.prototype,"within",2),d([T()],E.prototype,"search",2),d([T()],E.prototype,"chosen",2),E=d([v("wcdcos-job-list")],E);var St={succeeded:["succeeded","succeeded"],failed:["failed","failed"],cancelled:["cancelled","was cancelled"],started_over:["succeeded","started over"],parked:["waiting","was put aside while it waited"],died:["failed","ended with its worker"],hung:["failed","hung"],stopped:["cancelled","was interrupted by a restart"]},Z,U=class extends y{constructor(){super(...arguments);this.nodes=[];c(this,Z)}updated(){clearTimeout(n(this,Z)),this.nodes.some(({spans:e})=>e.some(s=>!s.finished_at))&&this.isConnected&&K(this,Z,setTimeout(()=>this.requestUpdate(),1e3))}render(){let t=({started_at:i,finished_at:m})=>{let u=Date.parse(i);return[u,m?Date.parse(m):Math.max(u,Date.now())]},e=this.nodes.flatMap(({spans:i})=>i.flatMap(t));if(!e.length)return o`<p class="muted">Nothing has started yet.</p>`;let s=Math.min(...e),r=Math.max(...e)-s||1,a=(i,m)=>{let[u,C]=t(m),[O]=St[m.outcome??""]??[mt(i.counts)],$=`${k(this.hass,u)}, ${M(this.hass,C-u)}`;return o`<span class=${O} role="img" aria-label=${$} title=${$}
        style="left: ${100*(u-s)/r}%; width: ${100*(C-u)/r}%"></span>`};return o`<div class="chart small">
      ${this.nodes.map(i=>o`
          <span class="clip">${i.label??i.function}
            <span class="muted">${x(i.counts)>1?`\xD7 ${_(this.hass,x(i.counts))}`:""}</span>
          </span>
          <div class="track">${i.spans.map(m=>a(i,m))}</div>`)}
      <span></span>
      <div class="row muted"><span class="grow">${k(this.hass,s)}</span>${M(this.hass,r)}</div>
    </div>`}};Z=new WeakMap,U.styles=[b,N`
      .chart { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 6px 12px; align-items: center; }
      .track { position: relative; height: 14px; border-radius: 4px; background: var(--primary-background-color); }
      .track > * { position: absolute; height: 100%; min-width: 3px; border-radius: 4px; background: var(--tone); }
    `],d([g({attribute:!1})],U.prototype,"nodes",2),U=d([v("wcdcos-timeline")],U);var ft,J,q,oe,ie,V=class extends y{constructor(){super(...arguments);c(this,q);this.jobId="";this.mayChange=!1;c(this,ft,new A(this,[],()=>Yt(this.hass)));c(this,J,new A(this,["jobs"],()=>I(this.hass,"jobs.inspect",{job_id:this.jobId}),()=>this.jobId))}render(){let t=n(this,J).value;if(!t)return S(n(this,J).error);let e=this.mayChange?Ht(t):[];return o`<div class="card padded stack">
      <div class="row wrap">
        <h3>${t.label??t.function}</h3>
        ${ut(t.state)}<span class="grow"></span>
        ${e.map(s=>o`<button class=${s==="retry"?"primary":"danger"} @click=${()=>Dt(this,s,t.job_id,t.label??t.function)}>
            ${ct(R[s].icon)}${R[s].title}
          </button>`)}
      </div>
      ${t.error?o`<div class="alert ${t.state}">${t.error.message} <div class="muted small">${t.error.code}</div></div>`:p}
      ${t.waiting_for.length?o`<div class="alert waiting">${Bt(this.hass,t.waiting_for).map(s=>o`<p>${s}</p>`)}</div>`:p}
      ${h(this,q,oe).call(this,t)}
      ${Object.keys(t.arguments).length?Q("Arguments",ht(t.arguments)):p}
      ${t.result===null?p:Q("Result",ht(t.result))}
      ${t.traceback?Q("Traceback",ht(t.traceback)):p}
      ${t.processes.length?Q("Processes",t.processes.slice(-50).map(s=>h(this,q,ie).call(this,s))):p}
    </div>`}};ft=new WeakMap,J=new WeakMap,q=new WeakSet,oe=function(t){let{hass:e}=this;return lt({Job:`${t.job_id}, ${t.function}`,"Started by":t.parent_id?o`Job ${$t(t.parent_id)}`:Xt(t.caller,n(this,ft).value),After:t.after.length&&t.after.slice(0,20).map(s=>o`${$t(s)} `),Key:t.key,Queue:t.queue,Attempts:t.attempts,Submitted:k(e,t.created_at),Due:k(e,t.due_at),Expires:k(e,t.expires_at),Finished:k(e,t.finished_at),See:e.user.is_admin&&o`<a href=${w("system","data",`process:${t.job_id}`)}>Its data</a> ·
          <a href=${w("system","data",`pipeline:${t.pipeline_id}`)}>The run's data</a> ·
          <a href=${w("system","audit",t.job_id)}>Audit log</a>`})},ie=function({number:t,started_at:e,finished_at:s,outcome:r,log:a}){let{hass:i}=this,m=s?`${St[r??""]?.[1]??r} after ${M(i,Date.parse(s)-Date.parse(e))}`:"is under way",u=a.map(({at:C,level:O,message:$})=>o`<div class="level-${O}"><span class="muted">${k(i,C)}</span> ${$}</div>`);return o`<p>${t}. Began at ${k(i,e)} and ${m}</p>
      ${u.length?o`<pre tabindex="0" aria-label="Log">${u}</pre>`:p}`},V.styles=[b,N`
      .level-warning { color: var(--warning-color); }
      .level-error { color: var(--error-color); }
    `],d([g()],V.prototype,"jobId",2),d([g({type:Boolean})],V.prototype,"mayChange",2),V=d([v("wcdcos-job-details")],V);var tt={width:190,height:62},ge=.7,ae=["succeeded","failed","cancelled"];function $e({edges:f}){let j=new Set(f.filter(t=>t.kind==="child").map(t=>`${t.from}>${t.to}`));return f.filter(({kind:t,from:e,to:s})=>t==="after"||!f.some(r=>r.kind==="after"&&r.to===s&&j.has(`${e}>${r.from}`)))}function ne(f,j){let t=new Zt;t.setGraph({rankdir:j,nodesep:16,ranksep:40,marginx:16,marginy:16});for(let{id:a}of f.nodes)t.setNode(a,{...tt});let e=$e(f);for(let{from:a,to:i}of e)t.setEdge(a,i,{});Jt(t);let{width:s=0,height:r=0}=t.graph();return{width:s,height:r,centres:new Map(f.nodes.map(({id:a})=>[a,t.node(a)])),lines:e.map(({from:a,to:i,kind:m})=>({kind:m,path:ve(t.edge(a,i).points)}))}}function ve(f){return f.map(({x:t,y:e},s)=>{let r=f[s+1];return!s||!r?`${s?"L":"M"}${t},${e}`:`Q${t},${e} ${(t+r.x)/2},${(e+r.y)/2}`}).join(" ")}var et,F,st,gt,de,P=class extends y{constructor(){super(...arguments);c(this,gt);this.chosen="";this.room=0;c(this,et,"");c(this,F);c(this,st,new ResizeObserver(()=>{requestAnimationFrame(()=>{this.room=this.clientWidth})}))}connectedCallback(){super.connectedCallback(),n(this,st).observe(this)}disconnectedCallback(){super.disconnectedCallback(),n(this,st).disconnect()}willUpdate(){this.room||=this.clientWidth;let t=JSON.stringify([this.graph.nodes.map(({id:r})=>r),this.graph.edges,this.room]);if(t===n(this,et))return;K(this,et,t);let e=ne(this.graph,"LR"),s=e.width*.85>this.room?ne(this.graph,"TB"):e;K(this,F,s.width<e.width?s:e)}render(){let{width:t,height:e,lines:s}=n(this,F),r=Math.max(ge,Math.min(1,(this.room-1)/t));return o`<div class="canvas" style="width: ${t}px; height: ${e}px; zoom: ${r}">
      <svg width=${t} height=${e} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8z"></path>
        </marker>
        ${s.map(({kind:a,path:i})=>It`<path class="line ${a}" d=${i} marker-end="url(#arrow)"></path>`)}
      </svg>
      ${z(this.graph.nodes,({id:a})=>a,a=>h(this,gt,de).call(this,a))}
    </div>`}};et=new WeakMap,F=new WeakMap,st=new WeakMap,gt=new WeakSet,de=function(t){let{x:e,y:s}=n(this,F).centres.get(t.id),{counts:r,progress:a}=t,[i,m,u]=[x(r),x(r,ae),mt(r)],C=r.failed?` \xB7 ${_(this.hass,r.failed)} failed`:"",O=t.label??t.function;return o`<button class="node ${u} ${i>1?"many":""}" aria-pressed=${t.id===this.chosen} title=${O}
      style="left: ${e-tt.width/2}px; top: ${s-tt.height/2}px" @click=${()=>nt(this,"choose",t)}>
      ${Wt(u)}
      <span class="grow">
        <div class="clip">${O}</div>
        <div class="clip muted small">
          ${i>1?`${_(this.hass,m)} / ${_(this.hass,i)}${C}`:Ut[u].title}
        </div>
        ${i>1?wt(m,i,ae.map($=>[$,r[$]??0])):p}
        ${a&&!m?wt(a.done,a.total):p}
      </span>
    </button>`},P.styles=[b,N`
      :host {
        max-height: 70vh; padding: 16px 0; overflow: auto;
        background: radial-gradient(var(--divider-color) 1px, transparent 1px) 0 0 / 16px 16px;
      }
      .canvas { position: relative; margin: auto; }
      marker { fill: var(--secondary-text-color); }
      .line { fill: none; stroke: var(--secondary-text-color); stroke-width: 1.5; }
      .line.child { stroke-dasharray: 4 4; }
      .node, .node:hover {
        position: absolute; width: ${tt.width}px; height: ${tt.height}px; gap: 8px; padding: 0 10px;
        text-align: start; line-height: 1.4; color: inherit; border: 1px solid var(--tone); border-radius: 10px;
        background: color-mix(in srgb, var(--tone) 7%, var(--card-background-color));
      }
      .node .small { font-weight: 400; }
      .many { box-shadow: 4px 4px 0 -1px var(--card-background-color), 4px 4px 0 var(--tone); }
      .node[aria-pressed="true"] { outline: 2px solid var(--primary-color); outline-offset: 2px; }
      .node:focus-visible { outline: 2px dashed var(--primary-color); outline-offset: 2px; }
    `],d([g({attribute:!1})],P.prototype,"graph",2),d([g()],P.prototype,"chosen",2),d([T()],P.prototype,"room",2),P=d([v("wcdcos-run-graph")],P);var rt,G,ce,he,le,L=class extends y{constructor(){super(...arguments);c(this,G);this.jobId="";c(this,rt,new A(this,["jobs"],()=>I(this.hass,"jobs.graph",{job_id:this.jobId}),()=>this.jobId))}willUpdate(t){t.has("jobId")&&(this.group=void 0)}render(){let t=n(this,rt).value,e=t?.pipeline_id.replace("p","j"),s=t?.nodes.find(a=>a.id===e)??t?.nodes[0],r=t?.nodes.reduce((a,i)=>a+x(i.counts),0);return o`<div class="stack">
      <div class="row">
        <a class="button round" href=${w("jobs")} aria-label="Back to the jobs">${ct(At)}</a>
        <h2 class="clip">${s?.label??s?.function}</h2>
        <span class="muted end">${r?pt(this.hass,r,"job"):""}</span>
      </div>
      ${S(n(this,rt).error)} ${t&&h(this,G,ce).call(this,t)}
    </div>`}};rt=new WeakMap,G=new WeakSet,ce=function(t){let e={pipeline_id:t.pipeline_id,group:this.group};return o`<div class="columns">
      <div class="stack overview">
        <wcdcos-run-graph class="card" .hass=${this.hass} .graph=${t} .chosen=${this.group??t.node_of_job}
          @choose=${({detail:s})=>h(this,G,he).call(this,s)}></wcdcos-run-graph>
        <div class="card padded stack timeline">
          <h3>Timeline</h3>
          <wcdcos-timeline .hass=${this.hass} .nodes=${t.nodes}></wcdcos-timeline>
        </div>
      </div>
      ${this.group?Rt(this.group,o`<wcdcos-job-list show="all" .hass=${this.hass} .within=${e}
              @click=${h(this,G,le)}></wcdcos-job-list>`):o`<wcdcos-job-details .hass=${this.hass} .jobId=${this.jobId} .mayChange=${t.may_change}></wcdcos-job-details>`}
    </div>`},he=function(t){this.group=t.id===t.job_id?void 0:t.id,this.group||dt(w("jobs","run",t.job_id),!0)},le=function(t){t.composedPath()[0].pathname===location.pathname&&(this.group=void 0)},L.styles=[b,N`
      /* In one column, what was chosen in the graph comes right below it. */
      @container (max-width: 860px) {
        .overview { display: contents; }
        .timeline { order: 1; }
      }
    `],d([g()],L.prototype,"jobId",2),d([T()],L.prototype,"group",2),L=d([v("wcdcos-run")],L);var we={missed:"Home Assistant was off",too_late:"it was too late",still_running:"the run before had not ended",too_many:"too many runs were overdue",refused:"its job was refused"},it,W,pe,me,ot=class extends y{constructor(){super(...arguments);c(this,W);c(this,it,new A(this,["schedules","jobs"],()=>I(this.hass,"schedules.list",{runs:3})))}render(){let t=n(this,it).value?.schedules,e=this.hass.user.is_admin?o`Add one on the <a href=${Mt}>integration's page</a>, or under <code>schedules</code> in an app's app.yaml.`:"An administrator can add one, and let you see it.";return o`<div class="stack">
      ${S(n(this,it).error)}
      ${t?.length===0?o`<div class="card">${B(Et,"No schedules",e)}</div>`:p}
      <div class="tiles">${t?.map(s=>h(this,W,pe).call(this,s))}</div>
    </div>`}};it=new WeakMap,W=new WeakSet,pe=function(t){let{last_job:e,last_skip:s}=t,{hass:r}=this;return o`<div class="card padded stack">
      <h3>${t.name}</h3>
      ${S(t.problem??void 0)}
      ${lt({Runs:t.name!==t.function&&t.function,When:h(this,W,me).call(this,t),Next:t.next_runs.map(a=>o`<div>${k(r,a)}</div>`),Last:e&&o`<a href=${w("jobs","run",e.job_id)}>${ut(e.state)}</a>`,Skipped:s&&`${_(r,t.skips)}, last at ${k(r,s.time)}: ${we[s.reason]??s.reason}`})}
    </div>`},me=function({cron:t,interval:e,sun:s,offset:r}){return t?o`<code>${t}</code>`:e?`Every ${M(this.hass,e*1e3)}`:r?`${M(this.hass,Math.abs(r)*1e3)} ${r<0?"before":"after"} ${s}`:`At ${s}`},ot.styles=b,ot=d([v("wcdcos-schedules")],ot);var at,D,ue,fe,H=class extends y{constructor(){super(...arguments);c(this,D);this.path=[];c(this,at,Vt(this))}render(){let[t="list",e]=this.path,s=n(this,at).value?.length,r={list:"Jobs",schedules:"Schedules",approvals:o`Approvals ${s?o`<span class="badge waiting">${s}</span>`:p}`};return o`<div class="page stack">
      ${Tt("jobs",r,t==="run"?"list":t)} ${h(this,D,ue).call(this,t,e)}
    </div>`}};at=new WeakMap,D=new WeakSet,ue=function(t,e){if(t==="run")return o`<wcdcos-run .hass=${this.hass} .jobId=${e??""}></wcdcos-run>`;if(t==="schedules")return o`<wcdcos-schedules .hass=${this.hass}></wcdcos-schedules>`;if(t!=="approvals")return o`<wcdcos-job-list .hass=${this.hass} .show=${e??"runs"} @show=${h(this,D,fe)}></wcdcos-job-list>`;let{value:s,error:r}=n(this,at),a=o`A job asks here before it goes on. Add the step <code>wcdcos.confirm</code> to a sequence, or “Ask a person” to a pipeline.`;return o`${S(r)}
      ${s&&o`<div class="card list">
          ${z(s,({token:i})=>i,i=>Lt(this,i))}
          ${s.length?p:B(_t,"Nothing waits for your answer",a)}
        </div>`}`},fe=function({detail:t}){dt(w("jobs","list",t),!0)},H.styles=b,d([g({attribute:!1})],H.prototype,"path",2),H=d([v("wcdcos-jobs")],H);export{H as Jobs};
