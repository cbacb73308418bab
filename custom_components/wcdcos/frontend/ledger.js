import{j as Ct}from"./shared-5.js";import{a as et}from"./shared-6.js";import{a as p,b as k,c as H,d as Ft,e as N,f as it}from"./shared-7.js";import{a as Ot,b as Tt,c as Rt}from"./shared-11.js";import{a as Nt}from"./shared-12.js";import{a as It}from"./shared-13.js";import{a as B}from"./shared-14.js";import{a as j,b as G}from"./shared-15.js";import{a as Et,b as W,c as R,f as F,h as jt,i as w,j as x}from"./shared-16.js";import{Aa as z,Ba as e,D as gt,E as vt,Fa as h,Ia as y,Ja as v,Ka as b,Oa as J,Qa as K,Sa as xt,T as $t,Ta as Z,Va as T,Wa as kt,Ya as u,a as n,b as c,c as m,e as d,gb as E,ib as P,jb as _t,kb as tt,lb as St,mb as st,nb as mt,p as ut,pb as At,qb as D,sa as yt,ua as bt,v as ft,xa as wt}from"./shared-17.js";var Bt={date_order:"How are its dates written?",sign:"How does it show purchases?",decimal_mark:"What marks its decimals?"},Jt={dmy:"Day first",mdy:"Month first",ymd:"Year first",purchases_negative:"As negative",purchases_positive:"As positive",".":"A point: 12.50",",":"A comma: 12,50"},ot,at,rt,nt,Vt,L=class extends x{constructor(){super(...arguments);m(this,nt);m(this,ot,new u(this,["jobs"],async()=>(await J(this.hass,"jobs.list",{function:"accounting.sync",limit:1})).jobs[0]));m(this,at,new u(this,k,()=>G(this.hass,{scope:p,collection:"state",id:"last_sync"})));m(this,rt,new u(this,k,()=>j(this.hass,{scope:p,collection:"statement_files",where:{question:{in:Object.keys(Bt)}}})))}render(){let[t,s]=[c(this,ot).value,c(this,at).value],o=c(this,rt).value?.documents.filter(l=>l.folder)??[],r=s?.problems.filter(({source:l})=>!o.some(({id:I})=>I===l))??[],a=t&&e`<a href=${T("jobs","run",t.job_id)}>See the run</a>`,i=t&&!t.finished_at;return e`<div class="stack">
      ${i?e`<div class="alert running stack tight" role="status">
              <p>Syncing. ${a}</p>${t.progress&&Ct(t.progress.done,t.progress.total)}
            </div>`:s&&e`<p class="muted small">Synced at ${jt(this.hass,s.finished_at)}: ${W(this.hass,s.new_transactions,"new transaction")}. ${a}</p>`}
      ${t?.state==="failed"?e`<div class="alert failed">The sync failed: ${t.error?.message} ${a}</div>`:h}
      ${i?h:o.map(l=>d(this,nt,Vt).call(this,l))}
      ${r.length?e`<details class="alert waiting" ?open=${r.length<3}>
              <summary>${W(this.hass,r.length,"problem")} in the last sync</summary>
              <ul>${r.map(({source:l,message:I})=>e`<li><b>${l}</b>: ${I}</li>`)}</ul>
            </details>`:h}
    </div>`}};ot=new WeakMap,at=new WeakMap,rt=new WeakMap,nt=new WeakSet,Vt=function({id:t,folder:s,question:o,choices:r}){let a=i=>this.attempt(()=>N(this.hass,"settle_account",{account:s,[o]:i}));return e`<div class="alert waiting row wrap">
      <p class="grow" style="flex-basis: 240px"><b>${t}</b> was not imported yet. ${Bt[o]}</p>
      ${r.map(i=>e`<button @click=${()=>a(i)}>${Jt[i]??i}</button>`)}
    </div>`},L.styles=w,L=n([y("wcdcos-sync-status")],L);var Kt=3,q,ct,Ut,V=class extends x{constructor(){super(...arguments);m(this,ct);this.near="";this.search="";m(this,q,new u(this,[],()=>d(this,ct,Ut).call(this),()=>this.search))}render(){let t=c(this,q).value?.documents??[];return e`<div class="stack">
      <div class="row">${st("Search receipts",s=>{this.search=s})}</div>
      ${D(c(this,q).error)}
      <div class="card list" style="height: 320px; overflow: auto">
        ${et(t,({id:s})=>s,s=>e`<label class="item">
            <input type="radio" name="receipt" @change=${()=>Z(this,"pick",s.id)} />
            <div class="grow"><div class="clip">${s.merchant}</div><div class="clip muted small">${s.subject}</div></div>
            <div class="end">
              ${s.total&&R(this.hass,s.total,s.currency)}
              <div class="muted small">${s.date&&F(this.hass,s.date)}</div>
            </div>
          </label>`)}
        ${t.length?"":e`<p class="padded muted">No receipt was found. Upload it first, or try other words.</p>`}
      </div>
    </div>`}};q=new WeakMap,ct=new WeakSet,Ut=function(){let t=new Date(Date.parse(this.near)+Kt*864e5).toISOString().slice(0,10),s=this.search?{search:this.search}:{where:{date:{lte:t}}};return j(this.hass,{scope:p,collection:"receipts",...s,order_by:"-date",limit:30})},V.styles=w,n([v()],V.prototype,"near",2),n([b()],V.prototype,"search",2),V=n([y("wcdcos-receipt-picker")],V);var M,g,Dt,Gt,Ht,Mt,Wt,C=class extends x{constructor(){super(...arguments);m(this,g);this.transactionId="";this.back="";this.busy=!1;m(this,M,new u(this,k,()=>d(this,g,Dt).call(this),()=>this.transactionId))}render(){if(!c(this,M).value)return D(c(this,M).error);let{row:t,receipts:s}=c(this,M).value,o=this.back&&e`<a class="button round" href=${this.back} aria-label="Back to the list">${E(ft)}</a>`;if(!t)return e`<div class="card padded row"><p class="grow">This transaction is no longer in the ledger.</p>${o}</div>`;let r=a=>e`<ul>${a.map(i=>e`<li>${i}</li>`)}</ul>`;return e`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${t.shop}</h3>
        <h2 class="end">${R(this.hass,t.amount,t.currency)}</h2>
        ${o}
      </div>
      ${St({Date:`${F(this.hass,t.date)}${t.hold?", not yet booked":""}`,Account:t.account,"Bank's text":t.description,Bought:t.summary,Note:t.note,Status:e`${it(t)} ${t.confirmed?"confirmed":""}`})}
      ${t.reasons?.length?tt("Why this receipt",r(t.reasons)):h}
      <div class="row wrap">${d(this,g,Gt).call(this,t)}</div>
      ${s.map(({receipt:a,text:i})=>a&&d(this,g,Ht).call(this,a,i))}
    </div>`}};M=new WeakMap,g=new WeakSet,Dt=async function(){let t=await G(this.hass,{...H,id:this.transactionId}),s=(t?.receipt_ids??[]).map(async o=>{let[r,a]=await Promise.all([G(this.hass,{scope:p,collection:"receipts",id:o}),G(this.hass,{scope:p,collection:"receipt_texts",id:o})]);return{receipt:r,text:a?.text}});return{row:t,receipts:await Promise.all(s)}},Gt=function(t){let s=r=>async()=>{this.busy=!0;let a=await this.attempt(()=>N(this.hass,r,{transaction_id:t.id}));this.busy=!1,a&&t.id===this.transactionId&&Z(this,"reviewed")},o=this.busy||t.id!==this.transactionId;return e`
      ${t.status==="suggested"?e`<button class="primary" ?disabled=${o} @click=${s("confirm_match")}>Confirm</button>`:h}
      ${t.receipt_ids?.length?e`<button class="danger" ?disabled=${o} @click=${s("reject_match")}>Wrong receipt</button>`:h}
      <button @click=${()=>d(this,g,Mt).call(this,t)}>Choose receipt</button>
      <button @click=${()=>d(this,g,Wt).call(this,t)}>Edit</button>`},Ht=function(t,s){let o=(r,a)=>e`<div class="row"><p class="grow">${r}</p><span class="end">${a&&R(this.hass,a,t.currency)}</span></div>`;return e`<article class="card padded stack" aria-label="Receipt">
      <div class="row">
        <span class="muted">${E(vt)}</span>
        <div class="grow">
          <p><b>${t.subject}</b></p>
          <p class="muted small">${t.sender}${t.date&&` \xB7 ${F(this.hass,t.date)}`}</p>
        </div>
      </div>
      <div>
        ${t.items.map(({name:r,quantity:a,amount:i})=>o(a>1?`${a} \xD7 ${r}`:r,i))}
        ${t.total&&e`<b>${o("Total",t.total)}</b>`}
      </div>
      ${s&&_t(s)}
    </article>`},Mt=function(t){let s;B(this,{title:"Choose a receipt",body:e`<wcdcos-receipt-picker .hass=${this.hass} .near=${t.date}
        @pick=${({detail:o})=>{s=o}}></wcdcos-receipt-picker>`,confirm:"Link",submit:async()=>{if(!s)throw new Error("Choose a receipt from the list.");await N(this.hass,"link_receipt",{transaction_id:t.id,receipt:s})}})},Wt=function(t){let s={merchant:t.shop,summary:t.summary??"",note:t.note??""},o=(r,a)=>e`<label>${a} <input name=${r} .value=${s[r]??""} /></label>`;B(this,{title:"Edit transaction",body:e`${o("merchant","Shop")}${o("summary","What was bought")}${o("note","Note")}`,confirm:"Save",submit:async r=>{let a=Object.entries(r).filter(([i,l])=>l!==s[i]?.replace(/[\r\n]/g,""));a.length&&await N(this.hass,"edit_transaction",{transaction_id:t.id,...Object.fromEntries(a)})}})},C.styles=w,n([v()],C.prototype,"transactionId",2),n([v()],C.prototype,"back",2),n([b()],C.prototype,"busy",2),C=n([y("wcdcos-transaction")],C);var Q,Y,f,ht,Lt,qt,Qt,Yt,$=class extends x{constructor(){super(...arguments);m(this,f);this.page="transactions";this.accounts=[];this.search="";this.account="";this.status="";m(this,Q,new Nt(this));m(this,Y,new u(this,k,()=>j(this.hass,c(this,f,ht)),()=>c(this,f,ht)))}render(){let t=c(this,Y).value,s=t?.documents??[],o=this.chosen??s[0]?.id,r=this.accounts.map(i=>[i,i]),a=Object.entries(Ft).map(([i,{title:l}])=>[i,l]);return e`<div class="stack">
      <div class="row wrap ${this.chosen?"beside":""}">
        ${st("Search shops, items and notes",i=>{this.search=i})}
        ${mt("Account",[["","All accounts"],...r],this.account,i=>{this.account=i})}
        ${this.page==="review"?h:e`${mt("Status",[["","Any status"],...a],this.status,i=>{this.status=i})}
              <button @click=${d(this,f,Yt)}>${E(gt)}Export</button>`}
      </div>
      ${D(c(this,Y).error)}
      ${t&&e`<div class=${o?"columns":""}>
          <div class="card list ${this.chosen?"beside":""}">
            ${s.length?h:d(this,f,qt).call(this)}
            ${et(s,({id:i})=>i,i=>d(this,f,Lt).call(this,i,i.id===o))}
            ${c(this,Q).render(t.cursor,t.total?W(this.hass,t.total,"transaction"):"")}
          </div>
          ${o&&e`<wcdcos-transaction class=${this.chosen?"":"beside"} .hass=${this.hass} .transactionId=${o}
              .back=${this.chosen?T("ledger",this.page):""} @reviewed=${()=>d(this,f,Qt).call(this,s,o)}></wcdcos-transaction>`}
        </div>`}
    </div>`}};Q=new WeakMap,Y=new WeakMap,f=new WeakSet,ht=function(){let s={status:(this.page==="review"?"suggested":this.status)||void 0,account:this.account||void 0};return c(this,Q).at({...H,where:s,search:this.search,order_by:"-date",limit:50,with_total:!0})},Lt=function(t,s){return e`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${T("ledger",this.page,t.id)} aria-current=${s}>${t.shop}</a>
        <div class="clip muted small">${t.items?.join(", ")||t.summary||(t.description===t.shop?t.account:t.description)}</div>
      </div>
      <span class=${t.status==="suggested"?"":"roomy"}>${t.status==="unmatched"||this.page==="review"?h:it(t)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${Number(t.amount)>0?"income":""}>${R(this.hass,t.amount,t.currency)}</div>
        <div class="muted small">${F(this.hass,t.date)}</div>
      </div>
    </div>`},qt=function(){if(this.search||this.account||this.status)return P($t,"No such transactions","Try other words or another filter.");if(this.page==="review")return P(ut,"Nothing to review","When a receipt only probably belongs to a transaction, it waits here for you.");let t=e`Drop a bank statement (CSV, Excel, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${xt}>connect a bank and a mailbox</a>.`;return P(bt,"No transactions yet",t)},Qt=function(t,s){if(this.page!=="review")return;let o=t[t.findIndex(({id:r})=>r===s)+1];kt(o?T("ledger","review",o.id):T("ledger","review"),!0)},Yt=function(){let t=[this.account&&`of ${this.account}`,this.search&&`with \u201C${this.search}\u201D`].filter(Boolean);B(this,{title:"Export as CSV",body:e`<p>All transactions ${t.join(" ")} between these days, whatever their status. Leave them empty for all time.</p>
        <label>From <input type="date" name="start_date" /></label>
        <label>To <input type="date" name="end_date" /></label>`,confirm:"Download",submit:async s=>{let o=Object.entries({...s,text:this.search,account:this.account}).filter(([,a])=>a),{path:r}=await N(this.hass,"export_csv",Object.fromEntries(o));await Tt(this.hass,p,r)}})},$.styles=[w,z`
      .income { color: var(--success-color); }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `],n([v()],$.prototype,"page",2),n([v()],$.prototype,"chosen",2),n([v({attribute:!1})],$.prototype,"accounts",2),n([b()],$.prototype,"search",2),n([b()],$.prototype,"account",2),n([b()],$.prototype,"status",2),$=n([y("wcdcos-transactions")],$);var Xt=/\.(eml|mbox|pdf)$/i;function zt(S,A,t){let s=A.filter(i=>!Xt.test(i.name)),o=A.filter(i=>Xt.test(i.name)),r=(i,l)=>{let I=l.length>5?` and ${l.length-5} more`:"";return l.length?tt(i,e`<p>${l.slice(0,5).map(O=>O.name).join(", ")}${I}</p>`):h},a=new Set(A);B(S,{title:"Add to the ledger",body:e`${r("Statements",s)}${r("Receipts",o)}
      ${s.length?e`<label>Account
              <input name="account" list="accounts" required pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
              <span class="muted small">Choose one, or name a new one. Use the same name for all its statements.</span>
            </label>
            <datalist id="accounts">${t.map(i=>e`<option value=${i}></option>`)}</datalist>`:h}`,confirm:"Upload",async submit({account:i=""}){let l=i.trim(),I=t.find(O=>O.toLowerCase()===l.toLowerCase())??l;for(let O of a)await Ot(S.hass,p,o.includes(O)?"mail":`statements/${I}`,O),a.delete(O);await K(S.hass,"run_accounting_sync",{})}})}var lt,X,_,dt,pt,U=class extends x{constructor(){super(...arguments);m(this,_);this.path=[];this.dragging=!1;m(this,lt,new u(this,k,()=>J(this.hass,"documents.count",{...H,where:{status:"suggested"}})));m(this,X,new u(this,k,()=>j(this.hass,{scope:p,collection:"accounts",order_by:"name",limit:1e3})))}render(){let[t="transactions",s]=this.path,o=c(this,lt).value,r={transactions:"Transactions",review:e`Review ${o?e`<span class="badge waiting">${Et(this.hass,o)}</span>`:h}`,spending:"Spending"},a=c(this,X).value?.documents.map(({name:i})=>i)??[];return t==="spending"&&import("./spending.js"),e`<div class="target ${this.dragging?"dragging":""}" @dragover=${d(this,_,dt)} @dragleave=${d(this,_,dt)} @drop=${d(this,_,dt)}>
      <div class="page stack">
        ${At("ledger",r,t)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass}></wcdcos-sync-status>
          <button @click=${()=>this.attempt(()=>K(this.hass,"run_accounting_sync",{}))}>${E(yt)}Sync</button>
          <button class="primary" @click=${()=>Rt(i=>d(this,_,pt).call(this,i))}>${E(wt)}Upload</button>
        </div>
        ${t==="spending"?e`<wcdcos-spending .hass=${this.hass}></wcdcos-spending>`:It(t,e`<wcdcos-transactions .hass=${this.hass} .page=${t} .chosen=${s} .accounts=${a}></wcdcos-transactions>`)}
      </div>
    </div>`}};lt=new WeakMap,X=new WeakMap,_=new WeakSet,dt=function(t){t.dataTransfer?.types.includes("Files")&&(t.preventDefault(),this.dragging=t.type==="dragover",t.type==="drop"&&d(this,_,pt).call(this,[...t.dataTransfer.files]))},pt=function(t){let s=c(this,X).value?.documents.flatMap(({folder:o})=>o??[]);t.length&&zt(this,t,[...new Set(s)])},U.styles=[w,z`
      :host { height: 100%; }
      .target { min-height: 100%; }
      .dragging {
        outline: 2px dashed var(--primary-color); outline-offset: -6px;
        background: color-mix(in srgb, var(--primary-color) 8%, transparent);
      }
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `],n([v({attribute:!1})],U.prototype,"path",2),n([b()],U.prototype,"dragging",2),U=n([y("wcdcos-ledger")],U);export{U as Ledger};
